package io.governor.spring;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.catalina.util.ServerInfo;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.util.ClassUtils;

/**
 * Holds on Boot 4 with a Tomcat whose internals Governor's connector is tested against. Any other
 * might link and yet lose or mix up parked requests.
 */
final class KnownTomcat implements Condition {
  static final String BOOT_4_FACTORY =
      "org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory";

  private static final int OLDEST_PATCH = 18;
  private static final int NEWEST_PATCH = 29;
  private static final Pattern VERSION = Pattern.compile("11\\.0\\.(\\d{1,4})(\\.0)?");

  static final String RANGE = "11.0." + OLDEST_PATCH + " to 11.0." + NEWEST_PATCH;

  @Override
  public boolean matches(ConditionContext context, AnnotatedTypeMetadata unused) {
    return ClassUtils.isPresent(BOOT_4_FACTORY, context.getClassLoader())
        && ClassUtils.isPresent("org.apache.catalina.util.ServerInfo", context.getClassLoader())
        && includes(ServerInfo.getServerNumber());
  }

  static boolean includes(String serverNumber) {
    Matcher version = VERSION.matcher(serverNumber);
    int patch = version.matches() ? Integer.parseInt(version.group(1)) : -1;
    return patch >= OLDEST_PATCH && patch <= NEWEST_PATCH;
  }
}
