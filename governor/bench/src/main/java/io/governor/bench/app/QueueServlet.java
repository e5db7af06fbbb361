package io.governor.bench.app;

import io.governor.Governor;
import io.governor.queue.DurableQueue;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.jspecify.annotations.Nullable;

/** Puts a text into the queue {@code texts}, whose handler drops it. It starts on first use. */
@WebServlet("/enqueue")
public final class QueueServlet extends HttpServlet {
  private static final long serialVersionUID = 1;
  private static final String TEXT = "x".repeat(160);

  private transient @Nullable DurableQueue texts;

  @Override
  public void init() {
    var governor = (Governor) getServletContext().getAttribute(Governor.class.getName());
    texts = governor.queue("texts");
    texts.consume(batch -> {});
  }

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response) {
    response.setStatus(texts != null && texts.offer(TEXT) ? 202 : 503);
  }
}
