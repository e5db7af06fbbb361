package io.governor.tomcat.budget;

import static java.util.Objects.requireNonNull;

import io.governor.core.bulkhead.BulkheadRule;
import io.governor.core.bulkhead.ThreadLimit;
import io.governor.core.conf.Block;
import io.governor.core.conf.Units;
import io.governor.core.pool.DatabaseRule;
import io.governor.runtime.Conf;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * The capacity of every layer, derived together so that none hides a queue from the next.
 *
 * @param warnings numbers of the conf that contradict each other, yet can run
 */
public record Budget(
    BudgetEntry acceptCount,
    BudgetEntry maxConnections,
    BudgetEntry maxThreads,
    BudgetEntry waiting,
    ConnectionRules connections,
    int mostBlocked,
    ThreadLimit sharedThreads,
    Collection<BulkheadRule> bulkheads,
    List<String> warnings) {

  /** A parked request keeps its processor and buffers. */
  private static final int PARKED_KB = 100;

  /** An idle connection keeps its two socket buffers. */
  private static final int CONNECTION_KB = 20;

  /** With TLS it keeps four, each the size of a record, and the session. */
  private static final int TLS_CONNECTION_KB = 80;

  private static final int MOST_WAITING = 10_000;
  private static final int MOST_CONNECTIONS = 100_000;

  /** Linux's default cap, {@code net.core.somaxconn}. */
  private static final int LONGEST_BACKLOG = 4096;

  /**
   * The kernel hands connections over in the order of arrival. If a full backlog takes the server
   * longer than its clients wait, it accepts only clients who have left, and never catches up.
   */
  private static final int BACKLOG_PER_PROCESSOR = 512;

  public static Budget derive(Conf conf, Machine machine) {
    Block server = ServerBlock.of(conf);
    ThreadBudget threads =
        server
            .unlessAuto("max-threads")
            .map(setting -> ThreadBudget.written(setting, conf.policy(), conf.mostBlocked()))
            .orElseGet(() -> ThreadBudget.derived(conf.policy(), conf.mostBlocked(), machine));
    var warnings = new ArrayList<>(threads.warnings());
    int pooled = conf.policy().databases().values().stream().mapToInt(DatabaseRule::size).sum();
    BudgetEntry connections =
        server
            .unlessAuto("max-connections")
            .map(setting -> BudgetEntry.written(setting, Integer.MAX_VALUE))
            .orElseGet(() -> connections(machine, pooled, server.find("tls").isPresent()));
    if ((long) connections.value() + pooled > machine.descriptors()) {
      warnings.add(
          "%s: server.max-connections: %d connections and %d pooled ones are more than the %d file descriptors that the process may open"
              .formatted(connections.origin(), connections.value(), pooled, machine.descriptors()));
    }
    BudgetEntry acceptCount =
        server
            .unlessAuto("accept-count")
            .map(setting -> BudgetEntry.written(setting, Integer.MAX_VALUE))
            .orElseGet(() -> backlog(machine, connections));
    BulkheadRule rule = requireNonNull(conf.policy().bulkheads().get(BulkheadRule.WORKERS));
    int workers =
        rule.kind() == BulkheadRule.Kind.EXACT
            ? rule.size()
            : Math.min(rule.size(), threads.shared().platform());
    return new Budget(
        acceptCount,
        connections,
        threads.threads(),
        waiting(machine, connections),
        ConnectionRules.read(server, connections.value(), workers, machine),
        threads.mostBlocked(),
        threads.shared(),
        conf.policy().bulkheads().values(),
        warnings);
  }

  /** One line for each layer, from the socket to the pool, and then the warnings. */
  public List<String> lines() {
    var lines = new ArrayList<String>();
    lines.add(line("accept-count", acceptCount));
    lines.add(line("max-connections", maxConnections));
    lines.add(line("  for one address", connections.perAddressInWords()));
    lines.add(line("max-threads", maxThreads));
    lines.add(line("  for slow bodies", connections.uploadsInWords()));
    lines.add(line("waiting requests", waiting));
    bulkheads.forEach(rule -> lines.add(line(rule)));
    warnings.forEach(warning -> lines.add("Warning: " + warning));
    return lines;
  }

  private static BudgetEntry connections(Machine machine, int pooled, boolean tls) {
    int eachKb = tls ? TLS_CONNECTION_KB : CONNECTION_KB;
    long byHeap = Math.min(MOST_CONNECTIONS, machine.heapBytes() / 3 / (eachKb << 10));
    long forFiles = Math.min(1024, machine.descriptors() / 4);
    long byDescriptors = Math.max(1, machine.descriptors() - forFiles - pooled);
    return BudgetEntry.derived(
        Math.min(byHeap, byDescriptors),
        "the lesser of %d (a third of the %d MB heap at %d KB each, up to %d) and %d (%d descriptors - %d pooled - %d for files)"
            .formatted(
                byHeap,
                machine.heapBytes() >> 20,
                eachKb,
                MOST_CONNECTIONS,
                byDescriptors,
                machine.descriptors(),
                pooled,
                forFiles));
  }

  private static BudgetEntry backlog(Machine machine, BudgetEntry connections) {
    int byProcessors =
        Math.min(LONGEST_BACKLOG, BACKLOG_PER_PROCESSOR * Math.max(2, machine.processors()));
    return BudgetEntry.derived(
        Math.min(byProcessors, connections.value()),
        "room for a burst of connects: the lesser of max-connections and %d (%d for each processor, from %d to %d)"
            .formatted(
                byProcessors, BACKLOG_PER_PROCESSOR, 2 * BACKLOG_PER_PROCESSOR, LONGEST_BACKLOG));
  }

  /** Waiters hold connections, and must leave some for those who are served or refused. */
  private static BudgetEntry waiting(Machine machine, BudgetEntry connections) {
    long byHeap = Math.min(MOST_WAITING, machine.heapBytes() / 4 / (PARKED_KB << 10));
    long byConnections = connections.value() * 3L / 4;
    return BudgetEntry.derived(
        Math.min(byHeap, byConnections),
        "the lesser of %d (a quarter of the heap at %d KB each, up to %d) and %d (3/4 of max-connections)"
            .formatted(byHeap, PARKED_KB, MOST_WAITING, byConnections));
  }

  private String line(BulkheadRule rule) {
    String meaning =
        switch (rule.kind()) {
          case EXACT -> "requests at once";
          case ADAPTIVE -> "requests at once, or fewer if more serve no more";
          case POOL -> "connections";
        };
    Duration patience = rule.waiting().patience();
    Integer queue = rule.waiting().queue();
    String reason =
        "%s; wait %s, queue %s"
            .formatted(
                meaning,
                patience == null ? "auto" : Units.show(patience),
                queue == null ? "auto" : queue);
    boolean sharesThreads =
        rule.kind() == BulkheadRule.Kind.ADAPTIVE && rule.name().equals(BulkheadRule.WORKERS);
    String kind = rule.kind() == BulkheadRule.Kind.POOL ? "pool " : "bulkhead ";
    return line(
        kind + rule.name(),
        new BudgetEntry(
            sharesThreads ? sharedThreads.platform() : rule.size(), reason, rule.origin()));
  }

  private static String line(String name, BudgetEntry entry) {
    return "  %-20s %6d  %s".formatted(name, entry.value(), entry.reason());
  }
}
