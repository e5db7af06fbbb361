package io.governor.servlet;

import io.governor.core.admission.Admission;
import io.governor.core.client.Client;
import io.governor.core.gate.HiddenPaths;
import io.governor.core.http.Request;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How the application is to see a request, where that differs from how it came: with the address
 * and scheme that a trusted proxy reports, and without a gate's pass. Null means unchanged.
 *
 * @param port the one that the client used; it has meaning only if {@code secure} is set
 */
public record Presentation(
    @Nullable String address, @Nullable Boolean secure, int port, @Nullable String rawPath) {
  static final Presentation UNCHANGED = new Presentation(null, null, 0, null);

  private static final String PORT_HEADER = "X-Forwarded-Port";
  private static final Pattern PORT = Pattern.compile(":(\\d{1,5})$");

  public static Presentation of(Admission admission) {
    Request request = admission.request();
    Client client = admission.client();
    String withoutPass = HiddenPaths.withoutPass(request.rawPath());
    String plainPath = withoutPass.equals(request.rawPath()) ? null : withoutPass;
    if (!client.proxied()) {
      return plainPath == null ? UNCHANGED : new Presentation(null, null, 0, plainPath);
    }
    Boolean secure = admission.policy().clients().reportedSecure(request);
    if (secure == null && request.header(PORT_HEADER) != null) {
      secure = request.isSecure();
    }
    return new Presentation(
        client.address().toString(),
        secure,
        secure == null ? 0 : portOf(request, secure),
        plainPath);
  }

  /** Only the path, for a server that presents a proxy's client in a way of its own. */
  public Presentation ofPathAlone() {
    return new Presentation(null, null, 0, rawPath);
  }

  public String scheme() {
    return Boolean.TRUE.equals(secure) ? "https" : "http";
  }

  /**
   * A proxy reports the port, or else passes the client's {@code Host} on, which names the port
   * unless it is the usual one. The other scheme's usual port is that of an inner proxy.
   */
  private static int portOf(Request request, boolean secure) {
    String reported = request.header(PORT_HEADER);
    int number = reported != null && reported.matches("\\d{1,5}") ? Integer.parseInt(reported) : 0;
    if (number > 0 && number < 65536 && number != (secure ? 80 : 443)) {
      return number;
    }
    String host = request.header("Host");
    Matcher port = PORT.matcher(host == null ? "" : host);
    if (port.find()) {
      return Integer.parseInt(port.group(1));
    }
    return secure ? 443 : 80;
  }
}
