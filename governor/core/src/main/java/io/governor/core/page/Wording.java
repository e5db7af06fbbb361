package io.governor.core.page;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.governor.core.conf.Block;
import io.governor.core.conf.Setting;
import io.governor.core.http.Request;
import io.governor.core.http.Resources;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The texts and templates of the pages: the built-in ones, under those of {@code pages.folder}. */
public final class Wording {
  private static final String ENGLISH = "en";
  private static final Pattern TEXTS = Pattern.compile("texts\\.([a-z]{2,3})\\.properties");
  private static final int LONGEST_ACCEPT_LANGUAGE = 256;

  private final Map<String, byte[]> files;
  private final Map<String, Map<String, String>> texts = new TreeMap<>();
  private final String builtInTemplate = text(Resources.read(Wording.class, "refusal.html"));
  private @Nullable String fixedLanguage;

  private Wording(Map<String, byte[]> files) {
    this.files = files;
    for (String language : List.of(ENGLISH, "zh")) {
      texts.put(
          language, parse(Resources.read(Wording.class, "texts." + language + ".properties")));
    }
  }

  static Wording read(Block pages) {
    Optional<Setting> folder = pages.find("folder");
    var wording = new Wording(folder.map(Setting::folderContent).orElse(Map.of()));
    folder.ifPresent(wording::addSiteTexts);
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
    return files;
  }

  /** The language that the conf fixes, or null if each visitor's own is used. */
  public @Nullable String fixedLanguage() {
    return fixedLanguage;
  }

  /** The language to answer a request in. */
  public String languageFor(Request request) {
    if (fixedLanguage != null) {
      return fixedLanguage;
    }
    String accepted = request.header("Accept-Language");
    if (accepted == null || accepted.length() > LONGEST_ACCEPT_LANGUAGE) {
      return ENGLISH;
    }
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

  /** The most specific template that the site has. */
  String template(int status, String language) {
    return Stream.of(status + "." + language, "" + status, "refusal." + language, "refusal")
        .flatMap(name -> Stream.ofNullable(files.get(name + ".html")))
        .findFirst()
        .map(Wording::text)
        .orElse(builtInTemplate);
  }

  private void addSiteTexts(Setting folder) {
    List<String> known = List.copyOf(requireNonNull(texts.get(ENGLISH)).keySet());
    files.forEach(
        (name, content) -> {
          Matcher match = TEXTS.matcher(name);
          if (match.matches()) {
            Map<String, String> own = parse(content);
            for (String key : own.keySet()) {
              if (!known.contains(key)) {
                throw folder.unknown("text in " + name + ",", key, known);
              }
            }
            texts.computeIfAbsent(match.group(1), language -> new HashMap<>()).putAll(own);
          }
        });
  }

  private static Map<String, String> parse(byte[] content) {
    var properties = new Properties();
    try {
      properties.load(new StringReader(text(content)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    var parsed = new HashMap<String, String>();
    properties.forEach((key, value) -> parsed.put((String) key, (String) value));
    return parsed;
  }

  private static String text(byte[] content) {
    return new String(content, UTF_8).replaceFirst("^\uFEFF", "");
  }
}
