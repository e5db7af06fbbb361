package io.governor.core.bulkhead;

import io.governor.core.conf.Mode;

/** A bulkhead of the conf. Each request belongs to one, whose mode and written numbers apply. */
final class Bulkhead {
  /** Held from a request's admission to the end of its response. Only a named one has a limit. */
  final Resource permits;

  final Quota queue;
  BulkheadRule rule;

  Bulkhead(BulkheadRule rule) {
    this.rule = rule;
    queue = new Quota(rule.name());
    permits = new Resource(ResourceKind.BULKHEAD, rule.name());
  }

  void configure(BulkheadRule next) {
    rule = next;
    queue.most = next.waiting().queue();
    permits.capacity = hasOwnLimit() ? next.size() : Double.POSITIVE_INFINITY;
  }

  /** Otherwise the pool or the threads limit it. */
  boolean hasOwnLimit() {
    return rule.kind() == BulkheadRule.Kind.EXACT
        || (rule.kind() == BulkheadRule.Kind.ADAPTIVE && !rule.name().equals(BulkheadRule.WORKERS));
  }

  boolean isDryRun() {
    return rule.mode() == Mode.DRY_RUN;
  }
}
