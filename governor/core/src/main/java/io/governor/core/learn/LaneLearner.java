package io.governor.core.learn;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Groups the requests that no route gives a bulkhead into templates, and the templates into lanes.
 * Thread-safe; it outlives reloads.
 *
 * <p>A lane is a share of a bulkhead, so only a template that makes a good part of the calm traffic
 * gets its own. The rest share lanes by how long they take. In an overload, all that surge share
 * lanes apart from those that do not, so a crawler gains nothing by looking like many.
 */
public final class LaneLearner {
  private static final int MOST_OWN_LANES = 16;
  private static final int MOST_POOLLESS_PATHS = 1024;
  private static final int LONGEST_POOLLESS_PATH = 128;
  private static final long REVIEW_NANOS = MILLISECONDS.toNanos(250);
  private static final long IDLE_NANOS = SECONDS.toNanos(300);

  /** A template's usual rate is its mean over about this much calm time. */
  private static final long USUAL_NANOS = SECONDS.toNanos(10);

  private final TemplateTree tree;

  /**
   * Paths that lie in a catch-all and have run without a pool. Frequent ones outlast random ones.
   */
  private final Cache<String, Boolean> poolless =
      Caffeine.newBuilder().maximumSize(MOST_POOLLESS_PATHS).executor(Runnable::run).build();

  private long calmNanos;
  private volatile long reviewedAt;

  public LaneLearner(long now) {
    tree = new TemplateTree(now);
    reviewedAt = now;
  }

  /** Counts a request, and returns its template. Now and then it asks whether all is calm. */
  public Template arrive(String method, String path, BooleanSupplier calm, long now) {
    if (now - reviewedAt >= REVIEW_NANOS) {
      review(calm.getAsBoolean(), now);
    }
    Template template = tree.find(method.equals("HEAD") ? "GET" : method, path, now);
    template.arrive();
    return template;
  }

  /**
   * The pool that a request will borrow from: its template's, unless this very path has needed
   * none.
   */
  public @Nullable String poolFor(Template template, String path) {
    String pool = template.pool();
    return pool != null && template.isCatchAll() && poolless.getIfPresent(path) != null
        ? null
        : pool;
  }

  /** A request asks a pool for a connection. */
  public void borrows(Template template, String path, String pool) {
    template.borrows(pool);
    if (template.isCatchAll()) {
      poolless.invalidate(path);
    }
  }

  /** A request has been served. */
  public void finish(Template template, String path, long nanos, boolean borrowed) {
    template.finish(nanos, borrowed);
    if (!borrowed && template.isCatchAll() && path.length() <= LONGEST_POOLLESS_PATH) {
      poolless.put(path, true);
    }
  }

  /** The templates that have had requests. */
  public List<Template> templates() {
    return tree.templates();
  }

  private synchronized void review(boolean calm, long now) {
    long elapsed = now - reviewedAt;
    if (elapsed < REVIEW_NANOS) {
      return; // Another thread was first.
    }
    reviewedAt = now;
    tree.dropIdle(now, IDLE_NANOS);
    List<Template> templates = templates();
    calmNanos = Math.min(USUAL_NANOS, calmNanos + (calm ? elapsed : 0));
    double usualWeight = calm ? Math.min(1, (double) elapsed / calmNanos) : 0;
    templates.forEach(template -> template.endPeriod(elapsed, usualWeight, now));
    double requests = templates.stream().mapToDouble(Template::usualPerSecond).sum();
    double work = templates.stream().mapToDouble(Template::usualWork).sum();
    long own = templates.stream().filter(Template::hasOwnLane).count();
    for (Template template : templates) {
      boolean had = template.hasOwnLane();
      template.chooseLane(requests, work, had || own < MOST_OWN_LANES, calm);
      own += Boolean.compare(template.hasOwnLane(), had);
    }
  }
}
