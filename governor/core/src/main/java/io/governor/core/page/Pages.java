package io.governor.core.page;

import io.governor.core.conf.Block;
import io.governor.core.conf.Setting;
import io.governor.core.conf.Words;
import io.governor.core.http.Header;
import io.governor.core.http.Json;
import io.governor.core.http.Refusal;
import io.governor.core.http.Refusal.Reason;
import io.governor.core.http.Reply;
import io.governor.core.http.Request;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.DoubleSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns refusals into responses: problem JSON for programs, a page for browsers. Thread-safe. */
public final class Pages {
  /** Sent only if the application never saw the request, so that a retry cannot repeat it. */
  public static final String REFUSAL_HEADER = "Governor-Refusal";

  static final String HTML = "text/html;charset=UTF-8";
  static final String JSON = "application/problem+json";

  private static final String PROBLEM_TYPES = "https://iana.org/assignments/http-problem-types#";
  static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{([a-z-]++)}}");
  private static final int MOST_KEPT = 4096;

  /** Nobody sits before a page for longer, and one that reloads when left alone is a surprise. */
  private static final long LONGEST_REFRESH_SECONDS = 3600;

  /**
   * A refresh that names no URL only scrolls, if the page's own has a fragment. This one names a
   * control character, which URL parsers strip, and so means the page's URL without its fragment.
   */
  static final String REFRESH = "<meta http-equiv=\"refresh\" content=\"%s;url=&#1;\">";

  /** All that a reply depends on. The language is null for JSON; a refresh of 0 means none. */
  private record Variant(
      Refusal refusal, @Nullable String language, boolean isGet, long refreshSeconds) {}

  private final Wording wording;
  private final int overloadStatus;

  /** In overload a few replies are sent over and over. When this is full, it starts afresh. */
  private final Map<Variant, Reply> kept = new ConcurrentHashMap<>();

  private Pages(Wording wording, int overloadStatus) {
    this.wording = wording;
    this.overloadStatus = overloadStatus;
  }

  public static Pages read(Setting setting, int overloadStatus) {
    Block block = setting.block("language", "folder");
    return new Pages(Wording.read(block), overloadStatus);
  }

  public Wording wording() {
    return wording;
  }

  /** The response for a refusal. The jitter gives numbers from 0 to 1. */
  public Reply reply(Refusal refusal, Request request, DoubleSupplier jitter) {
    long seconds = refusal.retryAfterSeconds();
    var rounded =
        new Refusal(refusal.layer(), refusal.rule(), refusal.reason(), seconds * 1_000_000_000);
    Variant variant;
    if (!acceptsHtml(request)) {
      variant = new Variant(rounded, null, false, 0);
    } else {
      boolean isGet = request.method().equals("GET");
      boolean retries =
          isGet && refusal.reason().isTemporary() && seconds <= LONGEST_REFRESH_SECONDS;
      // Browsers that were refused together must not come back together.
      long refresh = seconds + (long) (jitter.getAsDouble() * Math.max(4, seconds / 4.0));
      variant = new Variant(rounded, wording.languageFor(request), isGet, retries ? refresh : 0);
    }
    Reply reply = kept.get(variant);
    if (reply == null) {
      if (kept.size() >= MOST_KEPT) {
        kept.clear();
      }
      reply = render(variant);
      kept.put(variant, reply);
    }
    return reply;
  }

  /** Whether the request is a browser's, for a page. */
  public static boolean acceptsHtml(Request request) {
    String accept = request.header("Accept");
    return accept != null && accept.contains("text/html");
  }

  /** Adds the headers that every refusal has, whatever its body. */
  public static Reply dress(Reply reply, Refusal refusal) {
    var headers = new ArrayList<Header>();
    headers.add(Header.NO_STORE);
    headers.add(new Header(REFUSAL_HEADER, Words.of(refusal.layer())));
    boolean worthRetrying = refusal.reason().isTemporary() || refusal.retryAfterSeconds() > 1;
    if (worthRetrying && reply.status() >= 300) {
      headers.add(new Header("Retry-After", Long.toString(refusal.retryAfterSeconds())));
    }
    return reply.with(headers);
  }

  private Reply render(Variant variant) {
    Refusal refusal = variant.refusal();
    String language = variant.language();
    int status = statusOf(refusal);
    String type = language == null ? JSON : HTML;
    byte[] body =
        language == null ? Json.bytes(problem(refusal, status)) : page(variant, language, status);
    return dress(new Reply(status, List.of(new Header("Content-Type", type)), body), refusal);
  }

  int statusOf(Refusal refusal) {
    Reason reason = refusal.reason();
    return reason.isOverload() ? overloadStatus : reason.status();
  }

  Map<String, Object> problem(Refusal refusal, int status) {
    Reason reason = refusal.reason();
    var problem = new LinkedHashMap<String, Object>();
    if (reason.isTemporary()) {
      String type = reason.status() == 429 ? "quota-exceeded" : "temporary-reduced-capacity";
      problem.put("type", PROBLEM_TYPES + type);
      problem.put("violated-policies", List.of(refusal.rule()));
      problem.put("retry-after", refusal.retryAfterSeconds());
    }
    problem.put("title", wording.text("en", Words.of(reason) + ".title"));
    problem.put("status", status);
    problem.put("detail", wording.text("en", Words.of(reason) + ".detail"));
    problem.put("layer", Words.of(refusal.layer()));
    problem.put("rule", refusal.rule());
    problem.put("reason", Words.of(reason));
    return problem;
  }

  private byte[] page(Variant variant, String language, int status) {
    Refusal refusal = variant.refusal();
    long refresh = variant.refreshSeconds();
    long seconds = refresh > 0 ? refresh : refusal.retryAfterSeconds();
    String topic = topicOf(refusal);
    var markup = new HashMap<>(Map.of("refresh", "", "link", "", "advice", ""));
    Map.of(
            "language", language,
            "status", Integer.toString(status),
            "title", wording.text(language, topic + ".title"),
            "detail", wording.text(language, topic + ".detail"),
            "seconds", Long.toString(seconds),
            "when", wording.when(language, seconds),
            "layer", Words.of(refusal.layer()),
            "rule", refusal.rule())
        .forEach((name, text) -> markup.put(name, escape(text)));
    if (refusal.reason().isTemporary()) {
      String advice = refresh > 0 ? "automatic" : variant.isGet() ? "later" : "by-hand";
      markup.put("advice", fill(escape(wording.text(language, "retry." + advice)), markup));
      if (variant.isGet()) {
        markup.put("link", "<a href=\"\">" + escape(wording.text(language, "retry.link")) + "</a>");
      }
    }
    if (refresh > 0) {
      markup.put("refresh", REFRESH.formatted(refresh));
    }
    return fill(wording.template(refusal.reason().status(), language), markup)
        .getBytes(StandardCharsets.UTF_8);
  }

  /** A browser reaches a gate's plain path when a form is sent without the gate's script. */
  private static String topicOf(Refusal refusal) {
    boolean lacksPass = refusal.reason() == Reason.NOT_FOUND && !refusal.rule().isEmpty();
    return lacksPass ? "no-pass" : Words.of(refusal.reason());
  }

  static String fill(String template, Map<String, String> markup) {
    return PLACEHOLDER
        .matcher(template)
        .replaceAll(
            found -> Matcher.quoteReplacement(markup.getOrDefault(found.group(1), found.group())));
  }

  static String escape(String text) {
    return text.replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;")
        .replace("'", "&#39;");
  }
}
