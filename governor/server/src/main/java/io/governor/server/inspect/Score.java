package io.governor.server.inspect;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingLong;

import io.governor.core.conf.Words;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** How many requests one rule judged, and whose it refused. */
final class Score {
  /** With this many clients, the half that was refused least is forgotten. */
  private static final int MOST_CLIENTS = 200_000;

  private static final int LONGEST_NAME = 100;

  /** One client, by a name that is fit to print. */
  static final class Refused {
    final String name;
    long requests;

    private Refused(String name) {
      this.name = Words.printable(name, LONGEST_NAME);
    }
  }

  private final Map<Long, Refused> byHash = new HashMap<>();
  private long requests;
  private long refused;
  private boolean forgetful;

  void pass() {
    requests++;
  }

  void refuse(String key, Supplier<String> name) {
    requests++;
    refused++;
    if (byHash.size() == MOST_CLIENTS) {
      forgetful = true;
      byHash.entrySet().stream()
          .sorted(comparingLong(entry -> entry.getValue().requests))
          .limit(MOST_CLIENTS / 2)
          .map(Map.Entry::getKey)
          .toList()
          .forEach(byHash::remove);
    }
    byHash.computeIfAbsent(RequiredRates.hash(key), first -> new Refused(name.get())).requests++;
  }

  long requests() {
    return requests;
  }

  long refused() {
    return refused;
  }

  /** How many clients were refused; if {@link #isForgetful}, at least so many. */
  int clients() {
    return forgetful ? MOST_CLIENTS : byHash.size();
  }

  boolean isForgetful() {
    return forgetful;
  }

  List<Refused> mostRefused(int count) {
    return byHash.values().stream()
        .sorted(comparing((Refused client) -> -client.requests).thenComparing(c -> c.name))
        .limit(count)
        .toList();
  }
}
