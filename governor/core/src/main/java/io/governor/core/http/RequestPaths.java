package io.governor.core.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.ArrayDeque;
import java.util.regex.Pattern;

/** The path that a servlet container maps, from the path that was sent. */
public final class RequestPaths {
  private static final Pattern PARAMETERS = Pattern.compile(";[^/]*+");

  private RequestPaths() {}

  /** Drops path parameters, decodes once, and resolves empty and dot segments: in that order. */
  public static String canonical(String rawPath) {
    if (isPlain(rawPath)) {
      return rawPath;
    }
    String decoded = decode(PARAMETERS.matcher(rawPath).replaceAll(""));
    var segments = new ArrayDeque<String>();
    for (String segment : decoded.split("/", -1)) {
      switch (segment) {
        case "", "." -> {}
        case ".." -> segments.pollLast();
        default -> segments.addLast(segment);
      }
    }
    boolean folder = decoded.endsWith("/") && !segments.isEmpty();
    return "/" + String.join("/", segments) + (folder ? "/" : "");
  }

  public static String withoutClosingSlash(String path) {
    return path.length() > 1 && path.endsWith("/") ? path.substring(0, path.length() - 1) : path;
  }

  private static boolean isPlain(String path) {
    return path.startsWith("/")
        && path.indexOf('%') < 0
        && path.indexOf(';') < 0
        && !path.contains("//")
        && !path.contains("/.");
  }

  public static String decode(String path) {
    try {
      return URLDecoder.decode(path.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException malformed) {
      return path; // A container answers 400, so no application sees it.
    }
  }
}
