package io.governor.core.learn;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Groups the requests that no route gives a bulkhead into templates, and the templates into lanes.
 * Thread-safe; it outlives reloads.
 *
 * <p>Templates form a tree of path segments. A segment joins the tree once it keeps recurring among
 * its siblings, by the Misra-Gries count ("Finding repeated elements", 1982), which random paths
 * never do: they stay in their parent's {@code /*}, or in its {@code /*.css}. A lane is a share of
 * a bulkhead, so only a template that makes a good part of the calm traffic gets its own. The rest
 * share lanes by how long they take. In an overload, all that surge share lanes apart from those
 * that do not, so a crawler gains nothing by looking like many.
 */
public final class LaneLearner {
  private static final int MOST_NODES = 256;
  private static final int MOST_OWN_LANES = 16;
  private static final int MOST_POOLLESS_PATHS = 1024;
  private static final int LONGEST_POOLLESS_PATH = 128;
  private static final int DEEPEST = 8;
  private static final int CANDIDATES = 16;
  private static final int VOTES_TO_JOIN = 8;
  private static final int LONGEST_NAME = 40;
  private static final long REVIEW_NANOS = MILLISECONDS.toNanos(250);
  private static final long IDLE_NANOS = SECONDS.toNanos(300);

  /** A template's usual rate is its mean over about this much calm time. */
  private static final long USUAL_NANOS = SECONDS.toNanos(10);

  private static final String ID = "{id}";

  private static final class Node {
    final String prefix;
    final Template here;
    final Template below;
    final Map<String, Node> children = new ConcurrentHashMap<>();
    final Map<String, Integer> candidates = new HashMap<>();

    /** Endings are counted apart from names, so that a flood of names cannot outvote them. */
    final Map<String, Integer> endings = new HashMap<>();

    /** The prefix is like {@code GET /items}; {@code GET} and a space for a method's root. */
    Node(String prefix, long now) {
      this.prefix = prefix;
      here = new Template(prefix.endsWith(" ") ? prefix + "/" : prefix, now);
      below = new Template(prefix + "/*", now);
    }
  }

  private final Node root;

  /**
   * Paths that lie in a catch-all and have run without a pool. Frequent ones outlast random ones.
   */
  private final Cache<String, Boolean> poolless =
      Caffeine.newBuilder().maximumSize(MOST_POOLLESS_PATHS).executor(Runnable::run).build();

  private int nodes;
  private long calmNanos;
  private volatile long reviewedAt;

  public LaneLearner(long now) {
    root = new Node("", now);
    reviewedAt = now;
  }

  /** Counts a request, and returns its template. Now and then it asks whether all is calm. */
  public Template arrive(String method, String path, BooleanSupplier calm, long now) {
    if (now - reviewedAt >= REVIEW_NANOS) {
      review(calm.getAsBoolean(), now);
    }
    Template template = find(method.equals("HEAD") ? "GET" : method, path, now);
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
  public synchronized List<Template> templates() {
    var all = new ArrayList<Template>();
    collect(root, all);
    all.removeIf(template -> !template.isSeen());
    return all;
  }

  private Template find(String method, String path, long now) {
    Node parent = root;
    Node node = child(root, method, root.candidates, now);
    for (int from = 1, depth = 0; node != null; depth++) {
      if (from >= path.length()) {
        return node.here;
      }
      int slash = path.indexOf('/', from);
      int end = slash < 0 ? path.length() : slash;
      String segment = segment(path, from, end);
      // The picture /items/7.png is not the page /items/7.
      boolean isFile = slash < 0 && segment.equals(ID) && ending(path) != null;
      parent = node;
      node = depth == DEEPEST || isFile ? null : child(parent, segment, parent.candidates, now);
      from = end + 1;
    }
    String ending = parent == root ? null : ending(path);
    Node files = ending == null ? null : child(parent, ending, parent.endings, now);
    return files == null ? parent.below : files.here;
  }

  /** A file's ending as a route has it, such as {@code *.css}. */
  private static @Nullable String ending(String path) {
    int dot = path.lastIndexOf('.');
    return dot < 0 || segment(path, dot + 1, path.length()).equals(ID)
        ? null
        : "*" + path.substring(dot);
  }

  private @Nullable Node child(
      Node parent, String segment, Map<String, Integer> candidates, long now) {
    Node child = parent.children.get(segment);
    return child != null ? child : vote(parent, segment, candidates, now);
  }

  private synchronized @Nullable Node vote(
      Node parent, String segment, Map<String, Integer> candidates, long now) {
    if (!candidates.containsKey(segment) && candidates.size() == CANDIDATES) {
      candidates.replaceAll((name, votes) -> votes - 1);
      candidates.values().removeIf(votes -> votes == 0);
      return null;
    }
    if (candidates.merge(segment, 1, Integer::sum) < VOTES_TO_JOIN) {
      return null;
    }
    candidates.remove(segment);
    if (nodes == MOST_NODES) {
      prune(root, now, SECONDS.toNanos(2));
    }
    if (nodes < MOST_NODES && !parent.children.containsKey(segment)) {
      nodes++;
      String prefix = parent == root ? segment + " " : parent.prefix + "/" + segment;
      parent.children.put(segment, new Node(prefix, now));
    }
    return parent.children.get(segment);
  }

  private synchronized void review(boolean calm, long now) {
    long elapsed = now - reviewedAt;
    if (elapsed < REVIEW_NANOS) {
      return; // Another thread was first.
    }
    reviewedAt = now;
    prune(root, now, IDLE_NANOS);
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

  /** Drops the leaves that have been idle that long. A busy one is never dropped for a newcomer. */
  private void prune(Node node, long now, long idleNanos) {
    node.children.values().forEach(child -> prune(child, now, idleNanos));
    int before = node.children.size();
    node.children
        .values()
        .removeIf(
            child ->
                child.children.isEmpty()
                    && child.here.isIdle(now, idleNanos)
                    && child.below.isIdle(now, idleNanos));
    nodes -= before - node.children.size();
  }

  private static void collect(Node node, List<Template> all) {
    all.add(node.here);
    all.add(node.below);
    node.children.values().forEach(child -> collect(child, all));
  }

  /** A name is short, plain, and has at most one digit, as in {@code v2}. The rest are ids. */
  private static String segment(String path, int from, int end) {
    int digits = 0;
    for (int i = from; i < end; i++) {
      char c = path.charAt(i);
      if (Character.isDigit(c)) {
        digits++;
      } else if (!Character.isLetter(c) && c != '-' && c != '_' && c != '.') {
        return ID;
      }
    }
    int length = end - from;
    return digits > 1 || digits == length || length > LONGEST_NAME ? ID : path.substring(from, end);
  }
}
