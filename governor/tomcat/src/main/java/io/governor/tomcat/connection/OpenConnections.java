package io.governor.tomcat.connection;

import static java.util.Comparator.comparingInt;

import io.governor.core.client.Address;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Predicate;

/** Who holds which connections. Bounded by {@code max-connections}. Thread-safe. */
final class OpenConnections<C> {
  /** An address's connections, oldest first, as far as a search has got. */
  private record Search<C>(Set<C> held, Iterator<C> rest) {}

  private final Map<Address, Set<C>> byAddress = new HashMap<>();
  private int size;

  synchronized void add(Address address, C connection) {
    byAddress.computeIfAbsent(address, absent -> new LinkedHashSet<>()).add(connection);
    size++;
  }

  /** Does nothing if the connection has gone already. */
  synchronized void remove(Address address, C connection) {
    Set<C> held = byAddress.get(address);
    if (held != null && held.remove(connection)) {
      size--;
      if (held.isEmpty()) {
        byAddress.remove(address);
      }
    }
  }

  synchronized int size() {
    return size;
  }

  synchronized int heldBy(Address address) {
    return byAddress.getOrDefault(address, Set.of()).size();
  }

  /**
   * Takes out up to so many connections that can be spared, each time the oldest of the address
   * that then holds most. It looks at every address, so ask for many at once.
   */
  synchronized List<C> thin(int count, Predicate<C> canBeSpared) {
    var heaviest = new PriorityQueue<Search<C>>(comparingInt(search -> -search.held().size()));
    byAddress.values().forEach(held -> heaviest.add(new Search<>(held, held.iterator())));
    var taken = new ArrayList<C>();
    while (taken.size() < count && !heaviest.isEmpty()) {
      Search<C> search = heaviest.remove();
      while (search.rest().hasNext()) {
        C connection = search.rest().next();
        if (canBeSpared.test(connection)) {
          search.rest().remove();
          taken.add(connection);
          heaviest.add(search);
          break;
        }
      }
    }
    byAddress.values().removeIf(Set::isEmpty);
    size -= taken.size();
    return taken;
  }
}
