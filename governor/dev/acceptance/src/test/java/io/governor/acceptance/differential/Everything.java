package io.governor.acceptance.differential;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.MultipartConfig;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import jakarta.servlet.http.Part;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import javax.sql.DataSource;
import org.apache.tomcat.dbcp.dbcp2.BasicDataSource;
import org.postgresql.PGConnection;

/** Uses the servlet API broadly, and answers with what it has seen. */
@WebServlet(value = "/do/*", asyncSupported = true)
@MultipartConfig(fileSizeThreshold = 10)
public final class Everything extends HttpServlet {
  private static final long serialVersionUID = 1L;

  @Override
  protected void service(HttpServletRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    String included = (String) request.getAttribute(RequestDispatcher.INCLUDE_PATH_INFO);
    String action = Objects.requireNonNullElse(included, request.getPathInfo());
    response.setContentType("text/plain;charset=UTF-8");
    try {
      switch (action) {
        case "/redirect" -> response.sendRedirect("elsewhere?a=b");
        case "/forward" -> request.getRequestDispatcher("/do/request").forward(request, response);
        case "/include" -> request.getRequestDispatcher("/do/request").include(request, response);
        case "/status" -> response.sendError(Integer.parseInt(request.getQueryString()), "sorry");
        case "/throw" -> throw new IllegalStateException("out of tea");
        case "/async" -> dispatchLater(request.startAsync());
        case "/timeout" -> request.startAsync().setTimeout(50);
        case "/cookie" -> response.addCookie(new Cookie("taste", "plain"));
        case "/large" -> response.getWriter().print("tea ".repeat(50_000));
        default -> response.getWriter().print(answer(action, request));
      }
    } catch (SQLException | NamingException e) {
      throw new ServletException(e);
    }
  }

  private Object answer(String action, HttpServletRequest request)
      throws IOException, ServletException, SQLException, NamingException {
    return switch (action) {
      case "/session" -> visit(request.getSession());
      case "/body" -> new String(request.getInputStream().readAllBytes(), UTF_8);
      case "/upload" -> parts(request);
      case "/files" -> files();
      case "/pool" -> borrow();
      case "/pool-class" -> pool().getClass().getSimpleName();
      case "/pool-unwrapped" -> pool().unwrap(BasicDataSource.class).getMaxTotal();
      case "/close-twice" -> closeTwiceAndThrow();
      case "/context" -> context();
      default -> describe(request);
    };
  }

  private static List<Object> describe(HttpServletRequest request) {
    return Arrays.asList(
        request.getMethod(),
        request.getRequestURL(),
        request.getQueryString(),
        request.getServletPath(),
        request.getPathInfo(),
        request.getParameter("a"),
        request.getRemoteAddr(),
        request.getServerPort(),
        request.isSecure(),
        request.getLocale(),
        request.getDispatcherType(),
        request.isAsyncSupported(),
        Collections.list(request.getHeaders("X-Twice")),
        request.getAttribute(RequestDispatcher.FORWARD_REQUEST_URI),
        request.getAttribute(RequestDispatcher.ERROR_STATUS_CODE),
        request.getAttribute(RequestDispatcher.ERROR_MESSAGE));
  }

  private List<Object> context() throws NamingException {
    return Arrays.asList(
        getServletContext().getSessionTimeout(),
        getServletContext().getInitParameter("theme"),
        getServletContext().getEffectiveSessionTrackingModes(),
        lookUp("greeting"));
  }

  private static void dispatchLater(AsyncContext async) {
    async.start(() -> async.dispatch("/do/request"));
  }

  private static int visit(HttpSession session) {
    int visits = 1 + Objects.requireNonNullElse((Integer) session.getAttribute("visits"), 0);
    session.setAttribute("visits", visits);
    return visits;
  }

  private static List<String> parts(HttpServletRequest request)
      throws IOException, ServletException {
    var parts = new ArrayList<String>();
    for (Part part : request.getParts()) {
      parts.add(part.getSubmittedFileName() + " " + part.getInputStream().readAllBytes().length);
    }
    return parts;
  }

  /** Adds a mark to a file in each place where applications keep theirs. */
  private List<String> files() throws IOException {
    var contents = new ArrayList<String>();
    for (Path folder :
        List.of(
            Path.of(getServletContext().getRealPath("/uploads")),
            Path.of(System.getProperty("catalina.base"), "logs"),
            Path.of(getServletContext().getAttribute("jakarta.servlet.context.tempdir") + ""))) {
      Path file = Files.createDirectories(folder).resolve("marks.txt");
      Files.writeString(file, "x", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
      contents.add(Files.readString(file));
    }
    return contents;
  }

  private static List<Object> borrow() throws SQLException, NamingException {
    try (Connection connection = pool().getConnection();
        Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("SHOW search_path")) {
      row.next();
      return List.of(
          row.getString(1),
          connection.getAutoCommit(),
          statement.getQueryTimeout(),
          statement.getConnection().equals(connection),
          connection.unwrap(PGConnection.class).getDefaultFetchSize());
    }
  }

  private static Object closeTwiceAndThrow() throws SQLException, NamingException {
    try (Connection connection = pool().getConnection()) {
      connection.createStatement().getConnection().close();
    }
    throw new IllegalStateException("out of biscuits");
  }

  private static DataSource pool() throws NamingException {
    return lookUp("jdbc/shop");
  }

  @SuppressWarnings({"BanJNDI", "TypeParameterUnusedInFormals"}) // The application's own names.
  private static <T> T lookUp(String name) throws NamingException {
    return InitialContext.doLookup("java:comp/env/" + name);
  }
}
