package io.governor.acceptance.hosting.apps;

import io.governor.Governor;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import javax.sql.DataSource;

/** Tells what an application finds around it. */
@WebServlet("/inspect/*")
public final class Inspector extends HttpServlet {
  private static final long serialVersionUID = 1L;

  private final transient CountDownLatch bothHoldOne = new CountDownLatch(2);

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    String name = request.getParameter("name");
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    try {
      Object answer =
          switch (request.getPathInfo()) {
            case "/class" -> Class.forName(name, false, loader).getName();
            case "/resource" -> loader.getResources(name).hasMoreElements();
            case "/thread" -> Thread.currentThread();
            case "/governor" ->
                ((Governor) getServletContext().getAttribute(Governor.class.getName()))
                    .underPressure();
            case "/query" -> query(name, request.getParameter("sql"));
            default -> borrowTwice(name);
          };
      response.getWriter().print(answer);
    } catch (ClassNotFoundException e) {
      response.setStatus(404);
    } catch (SQLException | NamingException | InterruptedException e) {
      throw new ServletException(e);
    }
  }

  private static String query(String pool, String sql) throws SQLException, NamingException {
    try (Connection connection = pool(pool).getConnection();
        Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(sql)) {
      row.next();
      return row.getString(1) + ", autoCommit " + connection.getAutoCommit();
    }
  }

  private String borrowTwice(String pool)
      throws SQLException, NamingException, InterruptedException {
    try (Connection outer = pool(pool).getConnection()) {
      bothHoldOne.countDown();
      return bothHoldOne.await(5, TimeUnit.SECONDS) + query(pool, "select 1") + outer.isClosed();
    }
  }

  @SuppressWarnings("BanJNDI") // The test's own names, in the container's own context.
  private static DataSource pool(String name) throws NamingException {
    return InitialContext.doLookup("java:comp/env/" + name);
  }
}
