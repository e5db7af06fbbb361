package io.governor.server;

import java.io.IOException;
import org.apache.catalina.Session;
import org.apache.catalina.authenticator.Constants;
import org.apache.catalina.authenticator.FormAuthenticator;
import org.apache.catalina.authenticator.SavedRequest;
import org.apache.catalina.connector.Request;
import org.apache.coyote.http11.filters.SavedRequestInputFilter;

/**
 * Tomcat's FORM login, which after the login repeats the request that it interrupted. Over HTTP/2,
 * Tomcat 11.0.29 repeats it with an empty body, so the visitor would lose what they had posted.
 */
final class FormLogin extends FormAuthenticator {
  @Override
  protected AuthenticationResult restoreRequest(Request request, Session session)
      throws IOException {
    var saved = (SavedRequest) session.getNote(Constants.FORM_REQUEST_NOTE);
    AuthenticationResult result = super.restoreRequest(request, session);
    if (saved != null && saved.getBody() != null && request.getProtocol().startsWith("HTTP/2")) {
      request.getCoyoteRequest().setInputBuffer(new SavedRequestInputFilter(saved.getBody()));
    }
    return result;
  }
}
