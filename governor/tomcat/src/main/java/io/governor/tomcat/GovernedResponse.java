package io.governor.tomcat;

import io.governor.servlet.Passage;
import org.apache.catalina.connector.Response;
import org.jspecify.annotations.Nullable;

/** Tells a passage the content type of its response. Tomcat sends the header's setters here too. */
final class GovernedResponse extends Response {
  GovernedResponse(org.apache.coyote.Response coyoteResponse) {
    super(coyoteResponse);
  }

  /** Tomcat sets 408 when a read times out, and then 400 if the application lets that through. */
  @Override
  public void setStatus(int status) {
    if (status != SC_BAD_REQUEST || getStatus() != SC_REQUEST_TIMEOUT) {
      super.setStatus(status);
    }
  }

  @Override
  public void setContentType(@Nullable String type) {
    super.setContentType(type);
    var governed = (GovernedRequest) request;
    Passage passage = governed.passage;
    if (passage != null) {
      passage.noteContentType(type, this::isCommitted);
    }
    if (governed.intake != null && Passage.isEventStream(type)) {
      governed.intake.noteEndless();
    }
  }
}
