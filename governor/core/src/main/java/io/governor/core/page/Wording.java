package io.governor.core.page;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.governor.core.conf.Block;
import io.governor.core.conf.Setting;
import io.governor.core.http.Request;
import io.governor.core.http.Resources;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The texts and templates of the pages: the built-in ones, under those of {@code pages.folder}. */
public final class Wording {
  private static final String ENGLISH = "en";
  private static final int LONGEST_ACCEPT_LANGUAGE = 256;

  private static final int MOST_KEPT_CHOICES = 1024;

  private final Map<String, Map<String, String>> texts = new TreeMap<>();
  private final String builtInTemplate = builtIn("refusal.html");
  private final SiteFiles site;

  /** The language for each Accept-Language, which is slow to read. When full, it starts afresh. */
  private final Map<String, String> choices = new ConcurrentHashMap<>();

  private @Nullable String fixedLanguage;

  private Wording(Optional<Setting> folder) {
    for (String language : List.of(ENGLISH, "zh")) {
      texts.put(language, SiteFiles.parseTexts(builtIn("texts." + language + ".properties")));
    }
    var keys = new TreeSet<>(requireNonNull(texts.get(ENGLISH)).keySet());
    site = folder.map(setting -> SiteFiles.read(setting, keys)).orElse(SiteFiles.NONE);
    site.texts()
        .forEach(
            (language, own) -> texts.computeIfAbsent(language, l -> new HashMap<>()).putAll(own));
  }

  static Wording read(Block pages) {
    var wording = new Wording(pages.find("folder"));
    pages
        .unlessAuto("language")
        .ifPresent(
            setting -> {
              String language =
                  Locale.forLanguageTag(setting.text().replace('_', '-')).getLanguage();
              if (!wording.texts.containsKey(language)) {
                throw setting.unknown("language", setting.text(), wording.texts.keySet());
              }
              wording.fixedLanguage = language;
            });
    return wording;
  }

  /** The texts whose keys start so, by language. */
  public Map<String, Map<String, String>> textsUnder(String prefix) {
    var chosen = new TreeMap<String, Map<String, String>>();
    texts.forEach(
        (language, all) -> {
          var some = new TreeMap<>(all);
          some.keySet().removeIf(key -> !key.startsWith(prefix));
          chosen.put(language, some);
        });
    return chosen;
  }

  /** The site's own files, by name. */
  public Map<String, byte[]> files() {
    return site.asBytes();
  }

  /** The language that the conf fixes, or null if each visitor's own is used. */
  public @Nullable String fixedLanguage() {
    return fixedLanguage;
  }

  /** The language to answer a request in. */
  String languageFor(Request request) {
    if (fixedLanguage != null) {
      return fixedLanguage;
    }
    String accepted = request.header("Accept-Language");
    if (accepted == null || accepted.length() > LONGEST_ACCEPT_LANGUAGE) {
      return ENGLISH;
    }
    String choice = choices.get(accepted);
    if (choice == null) {
      if (choices.size() >= MOST_KEPT_CHOICES) {
        choices.clear();
      }
      choice = choose(accepted);
      choices.put(accepted, choice);
    }
    return choice;
  }

  private String choose(String accepted) {
    try {
      String best = Locale.lookupTag(Locale.LanguageRange.parse(accepted), texts.keySet());
      return best == null ? ENGLISH : best;
    } catch (IllegalArgumentException | IndexOutOfBoundsException malformed) {
      return ENGLISH;
    }
  }

  String text(String language, String key) {
    String text = requireNonNull(texts.get(language)).get(key);
    return text != null ? text : requireNonNull(requireNonNull(texts.get(ENGLISH)).get(key));
  }

  /** When a wait ends, as a person would say it: "in 3 minutes", or "tomorrow". */
  String when(String language, long seconds) {
    if (seconds < 120) {
      return counted(language, "when.seconds", (double) seconds);
    }
    if (seconds < 2 * 3600) {
      return counted(language, "when.minutes", seconds / 60.0);
    }
    if (seconds < 22 * 3600) {
      return counted(language, "when.hours", seconds / 3600.0);
    }
    return seconds < 36 * 3600
        ? text(language, "when.tomorrow")
        : counted(language, "when.days", seconds / 86400.0);
  }

  /** Rounds up, so that whoever waits that long is not early. */
  private String counted(String language, String key, double count) {
    return text(language, key).replace("{{count}}", Long.toString((long) Math.ceil(count)));
  }

  /** The most specific template that the site has. */
  String template(int status, String language) {
    return ownTemplate(status + "." + language, "" + status, "refusal." + language, "refusal")
        .orElse(builtInTemplate);
  }

  String waitingTemplate(String language) {
    return ownTemplate("waiting." + language, "waiting").orElseGet(() -> builtIn("waiting.html"));
  }

  private Optional<String> ownTemplate(String... names) {
    return Stream.of(names)
        .flatMap(name -> Stream.ofNullable(site.files().get(name + ".html")))
        .findFirst();
  }

  static String builtIn(String name) {
    return new String(Resources.read(Wording.class, name), UTF_8);
  }
}
