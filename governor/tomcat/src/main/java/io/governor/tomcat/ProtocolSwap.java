package io.governor.tomcat;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.List;
import org.apache.catalina.connector.Connector;
import org.apache.coyote.AbstractProtocol;
import org.apache.coyote.http11.Http11NioProtocol;
import org.apache.tomcat.util.net.AbstractEndpoint;
import org.apache.tomcat.util.net.NioEndpoint;

/**
 * Puts Governor's protocol into a connector that somebody else has configured, and that is not yet
 * initialised. Until then, a protocol and its endpoint hold nothing but settings and each other. So
 * their fields are copied, which also carries over a setting that has no getter, or is new.
 */
final class ProtocolSwap {
  private ProtocolSwap() {}

  /** If this throws, the connector is as it was. */
  static GovernedProtocol in(Connector connector) throws ReflectiveOperationException {
    var configured = (Http11NioProtocol) connector.getProtocolHandler();
    var governed = new GovernedProtocol();
    Object endpoint = open(AbstractProtocol.class.getDeclaredField("endpoint")).get(configured);
    copy(Http11NioProtocol.class, configured, governed);
    copy(NioEndpoint.class, endpoint, governed.endpoint());
    open(Connector.class.getDeclaredField("protocolHandler")).set(connector, governed);
    return governed;
  }

  private static void copy(Class<?> type, Object from, Object to) throws IllegalAccessException {
    for (Class<?> level = type; level != Object.class; level = level.getSuperclass()) {
      for (Field field : level.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers()) && !isWiring(field)) {
          open(field).set(to, field.get(from));
        }
      }
    }
  }

  private static boolean isWiring(Field field) {
    return List.of(AbstractProtocol.class, AbstractEndpoint.class, AbstractEndpoint.Handler.class)
        .stream()
        .anyMatch(part -> part.isAssignableFrom(field.getType()));
  }

  private static Field open(Field field) {
    field.setAccessible(true);
    return field;
  }
}
