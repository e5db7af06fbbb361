package io.governor.tomcat.parking;

import org.apache.catalina.connector.Connector;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;

/**
 * Makes Tomcat's requests and responses, as subclasses that call a {@link GovernedRequest}. Their
 * constructors changed in Tomcat 11, so this alone is compiled once for each side of that change.
 */
public interface RequestFactory {
  Request newRequest(
      Connector connector, org.apache.coyote.Request coyote, GovernedRequest governed);

  Response newResponse(org.apache.coyote.Response coyote, GovernedRequest governed);
}
