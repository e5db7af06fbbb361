package io.governor.core.cache;

import io.governor.core.http.Request;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The things about a request that a page may have been made from. Only requests that agree in all
 * of them share it.
 *
 * @param headers in lower case and in order
 * @param unknownHeaders whether every header that is not ordinary counts too, read or not: Governor
 *     cannot see what code ahead of it reads
 */
record VariantSelector(List<String> headers, boolean address, boolean unknownHeaders) {
  static final VariantSelector NOTHING = new VariantSelector(List.of(), false, false);

  /** Stands for the visitor's address among the names of headers, none of which is like it. */
  static final String ADDRESS = "(address)";

  /** What a response depends on: what it says in {@code Vary}, and what the application read. */
  static VariantSelector of(
      Cacheability terms, RequestReads reads, CacheRule rule, CacheRequest cacheRequest) {
    var headers = new TreeSet<>(terms.vary());
    reads.headers().stream()
        .filter(name -> matters(name, rule, cacheRequest))
        .forEach(headers::add);
    // A valve may turn such a header into the request's address, and remove it.
    boolean address =
        (reads.address() && !rule.ignoreAddress())
            || headers.stream().anyMatch(OrdinaryHeaders.ADDRESSES::contains);
    headers.removeAll(OrdinaryHeaders.ADDRESSES);
    return new VariantSelector(List.copyOf(headers), address, !terms.isPublic());
  }

  VariantSelector and(VariantSelector other) {
    return new VariantSelector(
        Stream.concat(headers.stream(), other.headers.stream()).distinct().sorted().toList(),
        address || other.address,
        unknownHeaders || other.unknownHeaders);
  }

  /** The request's value for each of these things that it has. */
  Map<String, List<String>> valuesIn(CacheRequest cacheRequest, CacheRule rule) {
    Request request = cacheRequest.request();
    var values = new HashMap<String, List<String>>();
    for (String name : headers) {
      values.put(name, request.headers(name));
    }
    if (unknownHeaders) {
      for (String spelling : request.headerNames()) {
        String name = spelling.toLowerCase(Locale.ROOT);
        if (!OrdinaryHeaders.contains(name) && matters(name, rule, cacheRequest)) {
          values.put(name, request.headers(name));
        }
      }
    }
    if (address) {
      var told = new ArrayList<>(List.of(cacheRequest.address().toString()));
      for (String name : OrdinaryHeaders.ADDRESSES) {
        request.headers(name).forEach(line -> told.add(name + ':' + line));
      }
      values.put(ADDRESS, told);
    }
    values.values().removeIf(List::isEmpty);
    return values;
  }

  /** The known logins are left out: a request with one shares only what is declared public. */
  private static boolean matters(String name, CacheRule rule, CacheRequest cacheRequest) {
    return !OrdinaryHeaders.neverMatters(name)
        && !rule.ignoredHeaders().contains(name)
        && !(rule.ignoreAddress() && OrdinaryHeaders.ADDRESSES.contains(name))
        && !name.equals("cookie")
        && !name.equals("authorization")
        && !cacheRequest.identityHeaders().contains(name);
  }
}
