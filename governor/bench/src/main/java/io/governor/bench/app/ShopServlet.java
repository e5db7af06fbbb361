package io.governor.bench.app;

import static java.nio.charset.StandardCharsets.US_ASCII;

import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.sql.SQLException;
import javax.naming.NamingException;

/**
 * The application of every scenario. It knows of no limiter: it borrows, queries and answers.
 *
 * <p>{@code /order}, {@code /checkout} and the cacheable {@code /catalogue} run one query, {@code
 * /report} a slow one, and {@code /page} none. {@code /control} sets how long these take, and
 * answers with the {@link Usage} so far. A request with a query string does the {@link Steps} that
 * it lists instead, on any path.
 */
@WebServlet(
    urlPatterns = {
      "/order/*",
      "/checkout",
      "/report",
      "/page",
      "/catalogue",
      "/control",
      "/product",
      "/poll",
      "/vendor",
      "/list",
      "/items/*",
      "/search",
      "/render",
      "/export"
    },
    asyncSupported = true,
    loadOnStartup = 1)
public final class ShopServlet extends HttpServlet {
  private static final long serialVersionUID = 1;
  private static final byte[] OK = "ok\n".getBytes(US_ASCII);

  private final transient Queries queries;
  private final transient Steps steps;
  private transient volatile Work work = Work.NONE;

  public ShopServlet() throws NamingException {
    this(Queries.fromEnvironment());
  }

  public ShopServlet(Queries queries) {
    this.queries = queries;
    steps = new Steps(queries);
  }

  /** For servers that are given the servlet in code, and so do not read its annotation. */
  public static String[] paths() {
    return ShopServlet.class.getAnnotation(WebServlet.class).urlPatterns();
  }

  /** Reads the body first, as any application with a form does. */
  @Override
  protected void doPost(HttpServletRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    request.getInputStream().transferTo(OutputStream.nullOutputStream());
    doGet(request, response);
  }

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    byte[] body = OK;
    try {
      if (request.getServletPath().equals("/control")) {
        body = control(request.getParameter("work"));
      } else if (request.getQueryString() != null) {
        steps.run(request);
      } else {
        serve(request.getServletPath(), response);
      }
    } catch (SQLException | InterruptedException e) {
      throw new ServletException(e);
    }
    if (!request.isAsyncStarted()) {
      response.setContentLength(body.length);
      response.getOutputStream().write(body);
    }
  }

  @Override
  public void destroy() {
    steps.stop();
  }

  private void serve(String path, HttpServletResponse response)
      throws SQLException, InterruptedException {
    switch (path) {
      case "/page" -> sleep(work.pageMillis());
      case "/report" -> queries.run(work.reportMillis());
      case "/catalogue" -> {
        response.setHeader("Cache-Control", "public");
        order(work);
      }
      default -> order(work);
    }
  }

  private void order(Work current) throws SQLException, InterruptedException {
    sleep(current.outsideMillis());
    Processor.compute(current.computeMillis());
    if (current.queryMillis() > 0) {
      queries.run(current.queryMillis());
    }
  }

  private byte[] control(String newWork) {
    work = Work.parse(newWork);
    return queries.usage(steps.running()).format().getBytes(US_ASCII);
  }

  private static void sleep(int millis) throws InterruptedException {
    if (millis > 0) {
      Thread.sleep(millis);
    }
  }
}
