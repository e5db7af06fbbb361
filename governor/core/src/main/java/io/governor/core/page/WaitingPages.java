package io.governor.core.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.governor.core.gate.ProofOfWork;
import io.governor.core.http.Header;
import io.governor.core.http.Json;
import io.governor.core.http.Layer;
import io.governor.core.http.Refusal;
import io.governor.core.http.Refusal.Reason;
import io.governor.core.http.Reply;
import io.governor.core.http.Request;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/**
 * What those who wait in line are told: a page for browsers, problem JSON for programs. A page's
 * template is read once for each language and phase, so that an answer only joins a few pieces.
 * Thread-safe.
 */
public final class WaitingPages {
  private static final List<Header> HTML = List.of(new Header("Content-Type", Pages.HTML));
  private static final List<Header> JSON = List.of(new Header("Content-Type", Pages.JSON));

  /** A refresh loses the URL's fragment. Where scripts run, a reload that keeps it comes first. */
  private static final String KEEP_FRAGMENT =
      "<script>location.hash&&setTimeout(()=>location.reload(),{{seconds}}e3-300)</script>";

  /** Past two minutes a wait is told in whole minutes, and past this it is not told apart. */
  private static final long LONGEST_TOLD_SECONDS = TimeUnit.DAYS.toSeconds(366);

  private static final int MOST_KEPT_WAITS = 4096;

  /**
   * What one visitor is told.
   *
   * @param place 0 before the opening, when nobody has one yet
   * @param waitSeconds until its turn, or else until the opening
   * @param pauseSeconds until it should ask again
   */
  public record Notice(long place, long waitSeconds, long pauseSeconds) {}

  private enum Phase {
    EARLY("early"),
    IN_LINE("in-line"),
    CLOSED("line-closed");

    final String topic;

    Phase(String topic) {
      this.topic = topic;
    }
  }

  private record Variant(String language, Phase phase, boolean isGet) {}

  /** A page's fixed pieces, and between each two the name of what differs among visitors. */
  private record Layout(
      List<byte[]> pieces, List<String> holes, int bytes, Map<Long, byte[]> waits) {}

  private final Pages pages;
  private final Wording wording;
  private final String rule;
  private final @Nullable String closed;
  private final String solver = ProofOfWork.script() + Wording.builtIn("waiting.js");

  /** Bounded by the site's languages. */
  private final Map<Variant, Layout> layouts = new ConcurrentHashMap<>();

  /** The message is that of a closed line: empty for the usual words, and null if it is open. */
  public WaitingPages(Pages pages, String rule, @Nullable String closed) {
    this.pages = pages;
    this.rule = rule;
    this.closed = closed;
    wording = pages.wording();
  }

  /** The answer to one who waits, with a proof of work to do if there is one. */
  public Reply reply(Notice notice, @Nullable Map<String, Object> challenge, Request request) {
    Phase phase = closed != null ? Phase.CLOSED : notice.place == 0 ? Phase.EARLY : Phase.IN_LINE;
    var refusal =
        new Refusal(
            Layer.WAITING_ROOM,
            rule,
            phase == Phase.CLOSED ? Reason.LINE_CLOSED : Reason.IN_LINE,
            TimeUnit.SECONDS.toNanos(notice.pauseSeconds));
    int status = pages.statusOf(refusal);
    if (!Pages.acceptsHtml(request)) {
      byte[] body = problem(refusal, status, phase, notice, challenge);
      return Pages.dress(new Reply(status, JSON, body), refusal);
    }
    var variant = new Variant(wording.languageFor(request), phase, request.method().equals("GET"));
    Layout layout = layouts.get(variant);
    if (layout == null) {
      layout = layOut(variant, status);
      layouts.put(variant, layout);
    }
    return Pages.dress(new Reply(status, HTML, fill(layout, variant, notice, challenge)), refusal);
  }

  private byte[] problem(
      Refusal refusal,
      int status,
      Phase phase,
      Notice notice,
      @Nullable Map<String, Object> challenge) {
    Map<String, Object> problem = pages.problem(refusal, status);
    if (phase == Phase.IN_LINE) {
      problem.put("place", notice.place);
      problem.put("expected-wait", notice.waitSeconds);
    } else if (phase == Phase.EARLY) {
      problem.put("opens-in", notice.waitSeconds);
    } else {
      problem.put("detail", detail("en", phase));
    }
    if (challenge != null) {
      problem.put("challenge", challenge);
    }
    return Json.bytes(problem);
  }

  private byte[] fill(
      Layout layout, Variant variant, Notice notice, @Nullable Map<String, Object> challenge) {
    var page = new ByteArrayOutputStream(layout.bytes);
    for (int i = 0; i < layout.holes.size(); i++) {
      page.writeBytes(layout.pieces.get(i));
      page.writeBytes(
          switch (layout.holes.get(i)) {
            case "place" -> Long.toString(notice.place).getBytes(UTF_8);
            case "seconds" -> Long.toString(notice.pauseSeconds).getBytes(UTF_8);
            case "when" -> when(layout, variant.language, notice.waitSeconds);
            default -> challenge == null ? new byte[0] : script(challenge);
          });
    }
    page.writeBytes(layout.pieces.get(layout.holes.size()));
    return page.toByteArray();
  }

  private byte[] when(Layout layout, String language, long seconds) {
    long told = seconds < 120 ? seconds : Math.min(LONGEST_TOLD_SECONDS, (seconds + 30) / 60 * 60);
    byte[] text = layout.waits.get(told);
    if (text == null) {
      if (layout.waits.size() >= MOST_KEPT_WAITS) {
        layout.waits.clear();
      }
      text = Pages.escape(wording.when(language, told)).getBytes(UTF_8);
      layout.waits.put(told, text);
    }
    return text;
  }

  /** The challenge's fields are Governor's own, and hold no markup. */
  private byte[] script(Map<String, Object> challenge) {
    String fields = new String(Json.bytes(challenge), UTF_8);
    return ("<script>(challenge => {\n" + solver + "})(" + fields + ")</script>").getBytes(UTF_8);
  }

  private Layout layOut(Variant variant, int status) {
    String language = variant.language;
    Phase phase = variant.phase;
    boolean refreshes = variant.isGet && phase != Phase.CLOSED;
    var markup = new HashMap<>(Map.of("language", language, "status", Integer.toString(status)));
    markup.put("title", text(language, phase.topic + ".title"));
    markup.put("detail", Pages.escape(detail(language, phase)).replace("{{", "&#123;{"));
    markup.put("refresh", refreshes ? Pages.REFRESH.formatted("{{seconds}}") + KEEP_FRAGMENT : "");
    markup.put(
        "advice",
        phase == Phase.CLOSED
            ? ""
            : text(language, refreshes ? "waiting.stay" : "waiting.by-hand"));
    markup.put(
        "figures",
        switch (phase) {
          case EARLY -> figure(text(language, "waiting.opens"), "{{when}}");
          case IN_LINE ->
              figure(text(language, "waiting.place"), "{{place}}")
                  + figure(text(language, "waiting.turn"), "{{when}}");
          case CLOSED -> "";
        });
    String page = Pages.fill(wording.waitingTemplate(language), markup);
    var pieces = new ArrayList<byte[]>();
    var holes = new ArrayList<String>();
    int from = 0;
    for (Matcher hole = Pages.PLACEHOLDER.matcher(page); hole.find(); ) {
      if (List.of("place", "seconds", "when", "challenge").contains(hole.group(1))) {
        pieces.add(page.substring(from, hole.start()).getBytes(UTF_8));
        holes.add(hole.group(1));
        from = hole.end();
      }
    }
    pieces.add(page.substring(from).getBytes(UTF_8));
    return new Layout(pieces, holes, page.getBytes(UTF_8).length, new ConcurrentHashMap<>());
  }

  private String detail(String language, Phase phase) {
    return closed == null || closed.isEmpty()
        ? wording.text(language, phase.topic + ".detail")
        : closed;
  }

  private String text(String language, String key) {
    return Pages.escape(wording.text(language, key));
  }

  private static String figure(String name, String value) {
    return "<div><dt>" + name + "</dt><dd>" + value + "</dd></div>";
  }
}
