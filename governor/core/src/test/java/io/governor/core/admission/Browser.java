package io.governor.core.admission;

import io.governor.core.http.PlainRequest;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A client that accepts HTML and keeps its cookies. */
final class Browser {
  private static final Pattern PLACE = Pattern.compile("<dd>(\\d+)</dd>");

  final Map<String, String> cookies = new LinkedHashMap<>();
  private final String address;

  Browser(String address) {
    this.address = address;
  }

  /** One with an address of its own. */
  static Browser numbered(int number) {
    return new Browser("10.1." + (number >> 8) + "." + (number & 255));
  }

  PlainRequest request(String target, String accept) {
    PlainRequest request = Site.get(target).from(address).with("Accept", accept);
    return cookies.isEmpty()
        ? request
        : request.with(
            "Cookie",
            cookies.entrySet().stream().map(Object::toString).collect(Collectors.joining("; ")));
  }

  Site.Visit open(Site site) {
    return open(site, "/");
  }

  Site.Visit open(Site site, String target) {
    return send(site, request(target, "text/html"));
  }

  Site.Visit send(Site site, PlainRequest request) {
    return keepCookieOf(site.send(request));
  }

  Site.Visit keepCookieOf(Site.Visit visit) {
    String set = visit.header("Set-Cookie");
    if (set != null) {
      String[] parts = set.split("[=;]", 3);
      cookies.put(parts[0], parts[1]);
    }
    return visit;
  }

  /** The place that the waiting page shows, or 0 if it gets in. */
  int place(Site site) {
    return placeOn(open(site));
  }

  static int placeOn(Site.Visit visit) {
    Matcher place = PLACE.matcher(visit.body());
    return visit.status() == 200 ? 0 : place.find() ? Integer.parseInt(place.group(1)) : -1;
  }
}
