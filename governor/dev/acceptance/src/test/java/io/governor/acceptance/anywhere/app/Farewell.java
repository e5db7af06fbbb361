package io.governor.acceptance.anywhere.app;

import io.governor.Governor;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;

/** A listener that finds Governor as it starts, and needs a connection as it stops. */
public final class Farewell implements ServletContextListener {
  private DataSource pool;

  @Override
  public void contextInitialized(ServletContextEvent event) {
    ServletContext context = event.getServletContext();
    pool = ((Governor) context.getAttribute(Governor.class.getName())).dataSource("main");
  }

  @Override
  public void contextDestroyed(ServletContextEvent event) {
    try (Connection connection = pool.getConnection()) {
      System.out.println("farewell with a connection: " + connection.isValid(5));
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
