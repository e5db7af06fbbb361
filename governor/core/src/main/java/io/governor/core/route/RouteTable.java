package io.governor.core.route;

import static java.util.Comparator.comparingInt;

import io.governor.core.http.Parameters;
import io.governor.core.http.Request;
import io.governor.core.http.RequestPaths;
import io.governor.core.route.Match.Condition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds every route that matches a request. Routes lie in a tree of path segments, then suffixes,
 * then query parameters, so the cost follows the request's length and not the number of routes,
 * regular expressions aside. Immutable.
 */
public final class RouteTable<R> {
  private record Entry<R>(int order, Match match, R route) {}

  private static final class Node<R> {
    final Map<String, Node<R>> children = new HashMap<>();
    final QueryTree<Entry<R>> here = new QueryTree<>();
    final QueryTree<Entry<R>> hereAndBelow = new QueryTree<>();
    final Map<String, QueryTree<Entry<R>>> belowBySuffix = new HashMap<>();
    final List<Entry<R>> all = new ArrayList<>(1);
    int longestSuffix;

    QueryTree<Entry<R>> placeOf(Match match) {
      String suffix = match.suffix();
      if (suffix == null) {
        return match.coversBelow() ? hereAndBelow : here;
      }
      longestSuffix = Math.max(longestSuffix, suffix.length());
      return belowBySuffix.computeIfAbsent(suffix, absent -> new QueryTree<>());
    }

    /** Adds the routes of this node, and of all below it that the segments lead to. */
    void gatherAlong(List<String> segments, List<Entry<R>> routes) {
      routes.addAll(all);
      if (!segments.isEmpty()) {
        Stream.of(segments.get(0), Match.ANY_SEGMENT)
            .distinct()
            .flatMap(segment -> Stream.ofNullable(children.get(segment)))
            .forEach(child -> child.gatherAlong(segments.subList(1, segments.size()), routes));
      }
    }
  }

  private final Node<R> root = new Node<>();

  public RouteTable(List<R> routes, Function<R, Match> matchOf) {
    for (int order = 0; order < routes.size(); order++) {
      Match match = matchOf.apply(routes.get(order));
      Node<R> node = root;
      for (String segment : match.segments()) {
        node = node.children.computeIfAbsent(segment, absent -> new Node<>());
      }
      var entry = new Entry<>(order, match, routes.get(order));
      node.all.add(entry);
      node.placeOf(match).add(match.query(), entry);
    }
  }

  /**
   * The matching routes, in the order of the conf.
   *
   * @throws UndecidedException if a regular expression would take too long
   */
  public List<R> matching(Request request) {
    var search = new Search<R>(request);
    search.descend(root, 1);
    var routes = new ArrayList<R>(search.found.size());
    for (Entry<R> entry : search.found) {
      routes.add(entry.route());
    }
    return routes;
  }

  /** The routes known to match every request that this does, in the order of the conf. */
  public List<R> covering(Match narrow) {
    var candidates = new ArrayList<Entry<R>>();
    root.gatherAlong(narrow.segments(), candidates);
    return candidates.stream()
        .filter(entry -> entry.match().covers(narrow))
        .sorted(comparingInt(Entry::order))
        .map(Entry::route)
        .toList();
  }

  /** One request's walk through the tree. */
  private static final class Search<R> {
    final List<Entry<R>> found = new ArrayList<>(4);
    private final Request request;
    private final String path;
    private @Nullable Set<Condition> conditionsMet;

    Search(Request request) {
      this.request = request;
      // Many frameworks serve /order/ with the code for /order.
      path = RequestPaths.withoutClosingSlash(request.path());
    }

    /** Visits a node, with the path's remaining segments starting at {@code from}. */
    void descend(@Nullable Node<R> node, int from) {
      if (node == null) {
        return;
      }
      collect(node.hereAndBelow);
      if (from >= path.length()) {
        collect(node.here);
        return;
      }
      if (node.longestSuffix > 0) {
        collect(node.belowBySuffix.get(path.substring(path.lastIndexOf('/'))));
      }
      int earliest = Math.max(from, path.length() - node.longestSuffix);
      for (int dot = path.indexOf('.', earliest); dot >= 0; dot = path.indexOf('.', dot + 1)) {
        collect(node.belowBySuffix.get(path.substring(dot)));
      }
      if (!node.children.isEmpty()) {
        int slash = path.indexOf('/', from);
        int end = slash < 0 ? path.length() : slash;
        descend(node.children.get(path.substring(from, end)), end + 1);
        descend(node.children.get(Match.ANY_SEGMENT), end + 1);
      }
    }

    private void collect(@Nullable QueryTree<Entry<R>> candidates) {
      if (candidates != null && !candidates.isEmpty()) {
        candidates.visit(this::conditionsMet, this::addInOrder);
      }
    }

    private void addInOrder(Entry<R> candidate) {
      if (candidate.match().accepts(request, path)) {
        int at = found.size();
        while (at > 0 && found.get(at - 1).order() > candidate.order()) {
          at--;
        }
        found.add(at, candidate);
      }
    }

    private Set<Condition> conditionsMet() {
      if (conditionsMet == null) {
        var met = new LinkedHashSet<Condition>();
        Parameters.forEachInQuery(
            request.rawQuery(),
            (name, value) -> {
              met.add(new Condition(name, null));
              met.add(new Condition(name, value));
            });
        conditionsMet = met;
      }
      return conditionsMet;
    }
  }
}
