package io.governor.acceptance.hosting.apps;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ReadListener;
import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.ServletRequestEvent;
import jakarta.servlet.ServletRequestListener;
import jakarta.servlet.annotation.MultipartConfig;
import jakarta.servlet.annotation.WebFilter;
import jakarta.servlet.annotation.WebListener;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.websocket.OnMessage;
import jakarta.websocket.server.ServerEndpoint;
import java.io.IOException;
import java.util.Arrays;

/** Uses one feature of the container for each path below {@code /use}. */
@WebServlet(urlPatterns = "/use/*", asyncSupported = true)
@MultipartConfig
public final class Features extends HttpServlet {
  private static final long serialVersionUID = 1L;
  private static final String EVENTS = "events";

  @Override
  protected void service(HttpServletRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    switch (request.getPathInfo()) {
      case "/body" ->
          say(request, response, Arrays.hashCode(request.getInputStream().readAllBytes()));
      case "/form" -> say(request, response, request.getParameter("a"));
      case "/multipart" -> say(request, response, request.getPart("file").getSize());
      case "/login" -> say(request, response, request.getRemoteUser());
      case "/session" -> say(request, response, request.getSession().isNew());
      case "/forward" -> request.getRequestDispatcher("/use/plain").forward(request, response);
      case "/dispatch" -> request.startAsync().dispatch("/use/plain");
      case "/timeout" -> request.startAsync().setTimeout(1);
      case "/listen" -> listen(request.startAsync(), request.getInputStream());
      case "/teapot" -> response.sendError(418);
      case "/throw" -> throw new IllegalStateException("a secret of the application");
      case "/error" ->
          say(request, response, request.getAttribute(RequestDispatcher.ERROR_STATUS_CODE));
      case "/events" -> {
        request.startAsync().setTimeout(0);
        response.setContentType("text/event-stream");
        response.getWriter().print("data: first\n\n");
        response.flushBuffer();
      }
      case "/endless" -> {
        while (true) {
          response.getOutputStream().write(new byte[8192]);
        }
      }
      default -> say(request, response, "plain");
    }
  }

  private static void listen(AsyncContext async, ServletInputStream body) {
    body.setReadListener(
        new ReadListener() {
          private long bytes;

          @Override
          public void onDataAvailable() throws IOException {
            for (int read; body.isReady() && (read = body.read(new byte[4096])) >= 0; ) {
              bytes += read;
            }
          }

          @Override
          public void onAllDataRead() throws IOException {
            say(
                (HttpServletRequest) async.getRequest(),
                (HttpServletResponse) async.getResponse(),
                bytes);
            async.complete();
          }

          @Override
          public void onError(Throwable failure) {
            async.complete();
          }
        });
  }

  private static void say(HttpServletRequest request, HttpServletResponse response, Object what)
      throws IOException {
    byte[] text =
        "%s; %s after %s"
            .formatted(what, request.getDispatcherType(), request.getAttribute(EVENTS))
            .getBytes(UTF_8);
    response.setContentLength(text.length);
    response.getOutputStream().write(text);
  }

  /** Notes each time that it sees a request. */
  @WebListener
  public static final class Listener implements ServletRequestListener {
    @Override
    public void requestInitialized(ServletRequestEvent event) {
      Object before = event.getServletRequest().getAttribute(EVENTS);
      event
          .getServletRequest()
          .setAttribute(EVENTS, before == null ? "listener" : before + ", listener");
    }
  }

  /** Runs for the first dispatch only, as security filters do. */
  @WebFilter(urlPatterns = "/*", asyncSupported = true)
  public static final class Filter extends HttpFilter {
    private static final long serialVersionUID = 1L;

    @Override
    protected void doFilter(
        HttpServletRequest request, HttpServletResponse response, FilterChain chain)
        throws IOException, ServletException {
      request.setAttribute(EVENTS, request.getAttribute(EVENTS) + ", filter");
      chain.doFilter(request, response);
    }
  }

  /** Answers each message with itself. */
  @ServerEndpoint("/echo")
  public static final class Echo {
    @OnMessage
    public String echo(String message) {
      return message;
    }
  }
}
