package io.governor.core.route;

import io.governor.core.route.Match.Condition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The routes of one path pattern, in a tree of the query parameters that each asks for. */
final class QueryTree<E> {
  private final List<E> entries = new ArrayList<>(1);
  private final Map<Condition, QueryTree<E>> children = new HashMap<>();

  void add(List<Condition> conditions, E entry) {
    QueryTree<E> tree = this;
    for (Condition condition : conditions) {
      tree = tree.children.computeIfAbsent(condition, absent -> new QueryTree<>());
    }
    tree.entries.add(entry);
  }

  boolean isEmpty() {
    return entries.isEmpty() && children.isEmpty();
  }

  /** Visits each entry whose conditions are all among those met, which must be distinct. */
  void visit(Supplier<? extends Iterable<Condition>> met, Consumer<E> visitor) {
    entries.forEach(visitor);
    if (children.isEmpty()) {
      return;
    }
    for (Condition condition : met.get()) {
      QueryTree<E> child = children.get(condition);
      if (child != null) {
        child.visit(met, visitor);
      }
    }
  }
}
