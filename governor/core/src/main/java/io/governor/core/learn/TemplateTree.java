package io.governor.core.learn;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The templates of the paths in use, in a tree of their segments. Thread-safe.
 *
 * <p>A segment joins the tree once it keeps recurring among its siblings, by the Misra-Gries count
 * ("Finding repeated elements", 1982), which random paths never do: they stay in their parent's
 * {@code /*}, or in its {@code /*.css}.
 */
final class TemplateTree {
  private static final int MOST_NODES = 256;
  private static final int DEEPEST = 8;
  private static final int CANDIDATES = 64;
  private static final int VOTES_TO_JOIN = 4;
  private static final int LONGEST_NAME = 40;
  private static final long IDLE_NANOS = SECONDS.toNanos(2);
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
  private int nodes;

  TemplateTree(long now) {
    root = new Node("", now);
  }

  Template find(String method, String path, long now) {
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
    if (candidates.merge(segment, 1, Integer::sum) < VOTES_TO_JOIN && !segment.equals(ID)) {
      return null;
    }
    candidates.remove(segment);
    if (nodes == MOST_NODES) {
      prune(root, now);
    }
    if (nodes < MOST_NODES && !parent.children.containsKey(segment)) {
      nodes++;
      String prefix = parent == root ? segment + " " : parent.prefix + "/" + segment;
      parent.children.put(segment, new Node(prefix, now));
    }
    return parent.children.get(segment);
  }

  /** Drops the leaves that are idle. A busy one is never dropped for a newcomer. */
  private void prune(Node node, long now) {
    node.children.values().forEach(child -> prune(child, now));
    int before = node.children.size();
    node.children
        .values()
        .removeIf(
            child ->
                child.children.isEmpty()
                    && now - child.here.seenAt >= IDLE_NANOS
                    && now - child.below.seenAt >= IDLE_NANOS);
    nodes -= before - node.children.size();
  }

  /** A name is short, plain, and has at most one digit, as in {@code v2}. The rest are ids. */
  static String segment(String path, int from, int end) {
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
