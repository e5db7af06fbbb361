package io.governor.acceptance.anywhere.app;

import io.governor.Governor;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.Phaser;
import javax.sql.DataSource;

/** The turns that a request can take in a container. Those that go on end at the probe. */
@WebServlet(urlPatterns = "/tricks/*", asyncSupported = true)
public final class TricksServlet extends HttpServlet {
  private static final long serialVersionUID = 1L;
  private static final String PROBE = "/one/probe";

  private final transient Phaser twoBorrowers = new Phaser(2);

  @Override
  protected void service(HttpServletRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    switch (request.getPathInfo().replaceFirst(".*/", "")) {
      case "forward" -> request.getRequestDispatcher(PROBE).forward(request, response);
      case "include" -> request.getRequestDispatcher(PROBE).include(request, response);
      case "dispatch" -> request.startAsync().dispatch(PROBE);
      case "dispatch-twice" -> dispatchTwice(request);
      case "error-page" -> response.sendError(410);
      case "time-out" -> request.startAsync().setTimeout(50);
      case "throw-when-async" -> {
        request.startAsync().setTimeout(200);
        throw new ServletException("asked to fail");
      }
      case "throw-an-error" -> throw new AssertionError("asked to fail");
      case "endless" -> {
        for (int i = 0; i < 100_000; i++) {
          response.getOutputStream().write(new byte[8192]);
        }
      }
      case "sign-in" -> request.getSession().setAttribute("user", request.getQueryString());
      case "cookies" -> {
        response.reset();
        response.setHeader("Set-Cookie", "own=1");
        response.setHeader("Cache-Control", "public, max-age=60");
        response.getWriter().print(request.getHeader("Cookie") + " " + request.getCookies().length);
      }
      case "pressure" -> response.getWriter().print(governor().underPressure());
      case "borrow" -> borrow(false);
      case "borrow-twice" -> borrow(true);
      case "spend" ->
          response.getWriter().print(governor().limit("counted").tryAcquire("code", 4).admitted());
      default -> throw new ServletException("no such trick");
    }
  }

  private static void dispatchTwice(HttpServletRequest request) {
    if (request.getDispatcherType() == DispatcherType.REQUEST) {
      request.startAsync().dispatch();
    } else {
      request.startAsync().dispatch(PROBE);
    }
  }

  private void borrow(boolean twice) throws ServletException {
    DataSource pool = governor().dataSource("main");
    try (Connection unused = pool.getConnection()) {
      if (twice) {
        twoBorrowers.arriveAndAwaitAdvance();
        pool.getConnection().close();
      }
    } catch (SQLException e) {
      throw new ServletException(e);
    }
  }

  private Governor governor() {
    return (Governor) getServletContext().getAttribute(Governor.class.getName());
  }
}
