package io.governor.servlet;

import io.governor.core.http.Header;
import io.governor.core.http.Reply;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;

/** Writes what core has decided into a servlet response. */
public final class Replies {
  private Replies() {}

  /** Sends a reply. Headers that an earlier filter set are kept, unless the reply has its own. */
  public static void send(Reply reply, HttpServletResponse response) throws IOException {
    response.setStatus(reply.status());
    setHeaders(reply.headers(), response);
    if (reply.status() != HttpServletResponse.SC_NO_CONTENT
        && reply.status() != HttpServletResponse.SC_NOT_MODIFIED) {
      response.setContentLength(reply.body().length);
      response.getOutputStream().write(reply.body());
    }
  }

  /** Sets the first line of each name, and adds the rest. */
  public static void setHeaders(List<Header> headers, HttpServletResponse response) {
    // If the application's own filter has set the allowed origins, they are left as they are.
    boolean originsAreSet = response.containsHeader("Access-Control-Allow-Origin");
    for (int i = 0; i < headers.size(); i++) {
      Header header = headers.get(i);
      if (originsAreSet && header.name().startsWith("Access-Control-Allow-")) {
        continue;
      }
      if (isRepeated(headers, i)) {
        response.addHeader(header.name(), header.value());
      } else {
        response.setHeader(header.name(), header.value());
      }
    }
  }

  private static boolean isRepeated(List<Header> headers, int index) {
    for (int i = 0; i < index; i++) {
      if (headers.get(i).name().equalsIgnoreCase(headers.get(index).name())) {
        return true;
      }
    }
    return false;
  }
}
