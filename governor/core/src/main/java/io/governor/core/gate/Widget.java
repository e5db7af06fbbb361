package io.governor.core.gate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.governor.core.http.Header;
import io.governor.core.http.Json;
import io.governor.core.http.Reply;
import io.governor.core.http.Resources;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The script and the style sheet that turn a form into a gated form. Immutable. */
public final class Widget {
  private static final List<String> SOURCES =
      List.of("work.js", "form.js", "panel.js", "protocol.js", "gate.js");

  private final Map<String, Reply> files;

  /**
   * Puts the widget together for one site.
   *
   * @param texts the {@code gate.*} texts, by language and then by key
   * @param language the one that the conf fixes; if null, the script picks the page's
   * @param siteFiles where a {@code gate.css} replaces the built-in one
   */
  public Widget(
      Map<String, Map<String, String>> texts,
      @Nullable String language,
      Map<String, byte[]> siteFiles) {
    var wording = Map.of("texts", texts, "language", requireNonNullElse(language, ""));
    // One function around the sources keeps their names out of the page's scope.
    var script = new StringBuilder("(wording => {\n'use strict';\n");
    SOURCES.forEach(name -> script.append(new String(Resources.read(Widget.class, name), UTF_8)));
    script.append("})(").append(new String(Json.bytes(wording), UTF_8)).append(");\n");
    byte[] style = siteFiles.getOrDefault("gate.css", Resources.read(Widget.class, "gate.css"));
    files =
        Map.of(
            "gate.js", file("text/javascript", script.toString().getBytes(UTF_8)),
            "gate.css", file("text/css", style));
  }

  @Nullable Reply file(String name) {
    return files.get(name);
  }

  private static Reply file(String type, byte[] content) {
    return new Reply(
        200,
        List.of(
            new Header("Content-Type", type + ";charset=UTF-8"),
            new Header("Cache-Control", "max-age=300"),
            new Header("X-Content-Type-Options", "nosniff")),
        content);
  }
}
