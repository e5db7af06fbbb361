package io.governor.shop;

import com.github.mustachejava.DefaultMustacheFactory;
import com.github.mustachejava.MustacheFactory;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;

/** Renders the templates, which escape every value. */
final class Pages {
  private final MustacheFactory templates = new DefaultMustacheFactory("templates");
  private final String contextPath;

  Pages(String contextPath) {
    this.contextPath = contextPath;
  }

  String contextPath() {
    return contextPath;
  }

  void send(HttpServletResponse response, String template, Map<String, ?> values)
      throws IOException {
    response.setContentType("text/html;charset=UTF-8");
    response.setHeader("Content-Security-Policy", "default-src 'self'");
    templates
        .compile(template + ".html")
        .execute(response.getWriter(), new Object[] {Map.of("root", contextPath), values});
  }
}
