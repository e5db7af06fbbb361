package io.governor.core.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.governor.core.http.Refusal.Reason;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One field that a request posts, in a form or in JSON.
 *
 * <p>Governor and the application each parse the body, and whoever can make them disagree is
 * counted under one name while guessing at another. So this is strict: whatever two parsers could
 * read in two ways is a fault.
 *
 * @param value null if the request has no such field, or has a fault
 */
public record Field(@Nullable String value, @Nullable Reason fault) {
  public static final int LARGEST_BODY = 16 << 10;

  private static final Field UNREADABLE = new Field(null, Reason.BAD_FIELD);
  private static final Pattern FORM_TYPE =
      Pattern.compile("(?i)application/x-www-form-urlencoded\\s*+(?:;.*+)?");

  /** Any charset but the three in which a byte below 128 is always ASCII. */
  private static final Pattern ODD_CHARSET =
      Pattern.compile("(?i)charset\\s*+=(?!\\s*+\"?(?:utf-?8|iso-8859-1|us-ascii)\"?\\s*+(?:;|$))");

  private interface BodyParser {
    /** Adds each value that the body has for the field. */
    void parse(byte[] body, List<String> values) throws IOException;
  }

  public static boolean isForm(@Nullable String contentType) {
    return contentType != null && FORM_TYPE.matcher(contentType).matches();
  }

  /** A field of a URL-encoded form. */
  public static Field ofForm(Request request, String name) {
    return read(
        request,
        name,
        (body, values) -> {
          String text = new String(body, ISO_8859_1);
          // Jetty takes a charset from the field _charset_.
          if (!isForm(request.header("Content-Type"))
              || Parameters.ofQuery(text, "_charset_").stream()
                  .anyMatch(charset -> ODD_CHARSET.matcher("charset=" + charset).find())) {
            throw new IOException("not a form");
          }
          findInForm(text, name, values);
        });
  }

  /** A value in a JSON object, by the names that lead to it with dots between them. */
  public static Field ofJson(Request request, String path) {
    return read(
        request,
        path,
        (body, values) -> {
          try (JsonParser json = Json.parser(body)) {
            if (json.nextToken() != JsonToken.START_OBJECT) {
              throw new IOException("not an object");
            }
            findInObject(json, path, values);
            if (json.nextToken() != null) {
              throw new IOException("more than one object");
            }
          }
        });
  }

  /** Servlets take a parameter from the query as from the body, so both are searched. */
  private static Field read(Request request, String name, BodyParser parser) {
    var values = new ArrayList<String>(1);
    try {
      byte[] body =
          request.contentLength() > LARGEST_BODY ? null : request.peekBody(LARGEST_BODY + 1);
      if (body == null || body.length > LARGEST_BODY) {
        return new Field(null, Reason.NEVER_FITS);
      }
      if (isEncodedOddly(request)) {
        return UNREADABLE;
      }
      findInForm(requireNonNullElse(request.rawQuery(), ""), name, values);
      if (body.length > 0) {
        parser.parse(body, values);
      }
    } catch (IOException | IllegalArgumentException malformed) {
      return UNREADABLE;
    }
    return values.size() > 1
        ? UNREADABLE
        : new Field(values.isEmpty() ? null : values.get(0), null);
  }

  private static boolean isEncodedOddly(Request request) {
    List<String> types = request.headers("Content-Type");
    return types.size() > 1
        || types.stream().anyMatch(type -> ODD_CHARSET.matcher(type).find())
        || request.headers("Content-Encoding").stream()
            .anyMatch(encoding -> !encoding.equalsIgnoreCase("identity"));
  }

  /** Some frameworks bind names in any letter case, so here every case is the same name. */
  private static void findInForm(String form, String name, List<String> values) {
    for (String pair : form.split("&", -1)) {
      String[] parts = pair.split("=", 2);
      if (decode(parts[0]).strip().equalsIgnoreCase(name)) {
        values.add(parts.length == 2 ? decode(parts[1]) : "");
      }
    }
  }

  /** Reads to the end of the object that has just begun. */
  private static void findInObject(JsonParser json, String path, List<String> values)
      throws IOException {
    for (String name; (name = json.nextFieldName()) != null; ) {
      JsonToken token = json.nextToken();
      boolean isField = path.equalsIgnoreCase(name);
      boolean leadsOn = path.regionMatches(true, 0, name + ".", 0, name.length() + 1);
      if (leadsOn && token == JsonToken.START_OBJECT) {
        findInObject(json, path.substring(name.length() + 1), values);
      } else if ((isField || leadsOn) && token.isStructStart()) {
        throw new IOException("not one value");
      } else if (isField) {
        values.add(token == JsonToken.VALUE_NULL ? "" : json.getText());
      } else {
        json.skipChildren();
      }
    }
  }

  /** Bytes that are not UTF-8 are Latin-1, so a name is the same in either. */
  private static String decode(String text) {
    String bytes = URLDecoder.decode(text, ISO_8859_1);
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes.getBytes(ISO_8859_1))).toString();
    } catch (CharacterCodingException notUtf8) {
      return bytes;
    }
  }
}
