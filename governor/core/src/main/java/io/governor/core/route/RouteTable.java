package io.governor.core.route;

import io.governor.core.http.Request;
import io.governor.core.http.RequestPaths;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds every route that matches a request. Routes lie in a tree of path segments, so the cost
 * follows the path's length and not the number of routes, regular expressions aside. Immutable.
 */
public final class RouteTable<R> {
  private record Entry<R>(int order, Match match, R route) {}

  private static final class Node<R> {
    final Map<String, Node<R>> children = new HashMap<>();
    final List<Entry<R>> here = new ArrayList<>();
    final List<Entry<R>> hereAndBelow = new ArrayList<>();
    final Map<String, List<Entry<R>>> belowByExtension = new HashMap<>();
  }

  private final Node<R> root = new Node<>();

  public RouteTable(List<R> routes, Function<R, Match> matchOf) {
    for (int order = 0; order < routes.size(); order++) {
      Match match = matchOf.apply(routes.get(order));
      Node<R> node = root;
      for (String segment : match.segments()) {
        node = node.children.computeIfAbsent(segment, absent -> new Node<>());
      }
      listFor(match, node).add(new Entry<>(order, match, routes.get(order)));
    }
  }

  /** The matching routes, in the order of the conf. */
  public List<R> matching(Request request) {
    // Many frameworks serve /order/ with the code for /order.
    String path = RequestPaths.withoutClosingSlash(request.path());
    var found = new ArrayList<Entry<R>>(4);
    collect(root, request, path, 1, found);
    var routes = new ArrayList<R>(found.size());
    for (Entry<R> entry : found) {
      routes.add(entry.route());
    }
    return routes;
  }

  private static <R> List<Entry<R>> listFor(Match match, Node<R> node) {
    String extension = match.extension();
    if (extension != null) {
      return node.belowByExtension.computeIfAbsent(extension, absent -> new ArrayList<>());
    }
    return match.coversBelow() ? node.hereAndBelow : node.here;
  }

  /** Visits a node, with the path's remaining segments starting at {@code from}. */
  private void collect(
      @Nullable Node<R> node, Request request, String path, int from, List<Entry<R>> found) {
    if (node == null) {
      return;
    }
    addAccepting(node.hereAndBelow, request, path, found);
    if (from >= path.length()) {
      addAccepting(node.here, request, path, found);
      return;
    }
    if (!node.belowByExtension.isEmpty()) {
      String extension = path.substring(path.lastIndexOf('.') + 1);
      addAccepting(node.belowByExtension.getOrDefault(extension, List.of()), request, path, found);
    }
    if (!node.children.isEmpty()) {
      int slash = path.indexOf('/', from);
      int end = slash < 0 ? path.length() : slash;
      collect(node.children.get(path.substring(from, end)), request, path, end + 1, found);
      collect(node.children.get(Match.ANY_SEGMENT), request, path, end + 1, found);
    }
  }

  private void addAccepting(
      List<Entry<R>> candidates, Request request, String path, List<Entry<R>> found) {
    for (Entry<R> candidate : candidates) {
      if (candidate.match().accepts(request, path)) {
        int at = found.size();
        while (at > 0 && found.get(at - 1).order() > candidate.order()) {
          at--;
        }
        found.add(at, candidate);
      }
    }
  }
}
