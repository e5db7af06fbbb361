package io.governor.core.policy;

import io.governor.core.conf.Block;
import io.governor.core.conf.Setting;
import io.governor.core.http.Header;
import io.governor.core.http.Reply;
import java.net.URLConnection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A route's own answer in place of Governor's 503. */
public record Fallback(Reply reply) {
  /** By this the gates' script tells the site's own words from Governor's. */
  private static final Header MARK = new Header("Governor-Fallback", "true");

  static Fallback read(Setting setting) {
    Block block = setting.block("status", "file", "content-type");
    int status = block.find("status").map(s -> s.count(200, 599)).orElse(503);
    byte[] body = block.find("file").map(name -> name.file().bytes()).orElse(new byte[0]);
    if (status / 100 == 3) {
      throw block.require("status").mistake("a fallback cannot redirect: give it a page that does");
    }
    if ((status == 204 || status == 205) && body.length > 0) {
      throw block.require("file").mistake("status " + status + " has no body");
    }
    String type =
        block
            .find("content-type")
            .map(s -> s.parse(Fallback::mediaType))
            .or(() -> block.find("file").map(Fallback::typeByName))
            .map(guess -> guess.matches("text/[^;]*") ? guess + ";charset=UTF-8" : guess)
            .orElse("application/octet-stream");
    return new Fallback(new Reply(status, List.of(new Header("Content-Type", type), MARK), body));
  }

  /** Whoever posts an order must never be told that it worked when it was not tried. */
  public boolean suits(String method) {
    return reply.status() >= 300 || method.equals("GET") || method.equals("HEAD");
  }

  private static String mediaType(String text) {
    if (!text.strip().matches("[\\w.+-]++/\\p{Print}++")) {
      throw new IllegalArgumentException("expected a type such as text/html, found " + text);
    }
    return text.strip();
  }

  private static @Nullable String typeByName(Setting file) {
    return URLConnection.guessContentTypeFromName(file.text());
  }
}
