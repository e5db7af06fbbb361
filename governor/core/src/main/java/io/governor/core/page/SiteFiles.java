package io.governor.core.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.governor.core.conf.Setting;
import java.io.IOException;
import java.io.StringReader;
import java.util.Collection;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What {@code pages.folder} holds. Names are read in any letter case.
 *
 * @param files the text of each, by its name in lower case
 * @param texts by language, with an entry for each language that any file is for
 */
record SiteFiles(Map<String, String> files, Map<String, Map<String, String>> texts) {
  static final SiteFiles NONE = new SiteFiles(Map.of(), Map.of());

  /** Takes in near misses, so that they are reported, and leaves a site's other files alone. */
  private static final Pattern OURS =
      Pattern.compile(
          "(\\d{3}|refusal|waiting)([._-].*)?\\.html?|texts.*\\.properties|gate\\.css",
          Pattern.CASE_INSENSITIVE);

  private static final Pattern WELL_NAMED =
      Pattern.compile(
          "(?:\\d{3}|refusal|waiting)(?:\\.(?<page>[a-z]{2,3}))?\\.html"
              + "|texts\\.(?<texts>[a-z]{2,3})\\.properties|gate\\.css");

  static SiteFiles read(Setting folder, Collection<String> textKeys) {
    var site = new SiteFiles(new HashMap<>(), new HashMap<>());
    folder
        .file()
        .textsInFolder(OURS)
        .forEach((name, text) -> site.add(name, text, folder, textKeys));
    return site;
  }

  /** Reads Java's properties format. Throws IllegalArgumentException for a malformed escape. */
  static Map<String, String> parseTexts(String text) {
    var properties = new Properties();
    try {
      properties.load(new StringReader(text));
    } catch (IOException e) {
      throw new IllegalStateException("a string cannot fail to be read", e);
    }
    var parsed = new HashMap<String, String>();
    properties.forEach((key, value) -> parsed.put((String) key, ((String) value).strip()));
    return parsed;
  }

  Map<String, byte[]> asBytes() {
    var bytes = new HashMap<String, byte[]>();
    files.forEach((name, text) -> bytes.put(name, text.getBytes(UTF_8)));
    return bytes;
  }

  private void add(String name, String text, Setting folder, Collection<String> textKeys) {
    Matcher parts = WELL_NAMED.matcher(name.toLowerCase(Locale.ROOT));
    if (!parts.matches()) {
      throw folder.mistake(
          name
              + " would not be used: name it like 429.html, refusal.zh.html or texts.zh.properties");
    }
    files.put(parts.group(), text);
    if (parts.group("page") != null) {
      texts.putIfAbsent(parts.group("page"), Map.of());
    }
    if (parts.group("texts") != null) {
      texts.put(parts.group("texts"), ownTexts(name, text, folder, textKeys));
    }
  }

  private static Map<String, String> ownTexts(
      String name, String text, Setting folder, Collection<String> textKeys) {
    Map<String, String> own;
    try {
      own = parseTexts(text);
    } catch (IllegalArgumentException e) {
      throw folder.mistake(name + " has a malformed escape: write a backslash twice");
    }
    for (String key : own.keySet()) {
      if (!textKeys.contains(key)) {
        throw folder.unknown("text in " + name + ",", key, textKeys);
      }
    }
    return own;
  }
}
