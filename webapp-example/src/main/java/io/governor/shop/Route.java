package io.governor.shop;

import io.governor.queue.QueueException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Map;

/** The servlet for one method and one page. It turns that page's failures into answers. */
@SuppressWarnings("serial") // Containers do not serialise servlets.
final class Route extends HttpServlet {
  @FunctionalInterface
  interface Page {
    void serve(HttpServletRequest request, HttpServletResponse response)
        throws IOException, SQLException, Rejection;
  }

  private final String method;
  private final Page page;
  private final Pages pages;

  Route(String method, Page page, Pages pages) {
    this.method = method;
    this.page = page;
    this.pages = pages;
  }

  /** The page that {@code web.xml} names for an address that no servlet or file has. */
  static Route missing(Pages pages) {
    Page page =
        (request, response) -> {
          throw Rejection.notFound();
        };
    return new Route("GET", page, pages);
  }

  /** The number that ends a path such as {@code /items/3}. */
  static int number(HttpServletRequest request) throws Rejection {
    return Numbers.positive(rest(request)).orElseThrow(Rejection::notFound);
  }

  /** What follows the servlet's own path and its slash. */
  static String rest(HttpServletRequest request) {
    return request.getPathInfo() == null ? "" : request.getPathInfo().substring(1);
  }

  @Override
  protected void service(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    try {
      if (!method.equals(request.getMethod().equals("HEAD") ? "GET" : request.getMethod())) {
        response.setHeader("Allow", method);
        throw new Rejection(405, "This address takes " + method + " only.");
      }
      page.serve(request, response);
    } catch (Rejection e) {
      sendErrorPage(response, e.status, String.valueOf(e.getMessage()));
    } catch (SQLException | QueueException e) {
      log(e.toString());
      sendErrorPage(response, 503, "We cannot reach our database just now.");
    }
  }

  private void sendErrorPage(HttpServletResponse response, int status, String reason)
      throws IOException {
    response.setStatus(status);
    response.setHeader("Cache-Control", "no-store");
    pages.send(response, "sorry", Map.of("reason", reason));
  }
}
