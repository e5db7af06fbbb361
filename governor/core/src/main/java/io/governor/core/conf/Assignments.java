package io.governor.core.conf;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * Lists the keys that a HOCON text assigns, and its includes, in order. It reads no value: that is
 * the library's job. It exists for four things that the library cannot tell: whether a key was set
 * twice, the order of the keys, whether the text nests too deep, and whether its substitutions copy
 * too much. The last two must be known before the library runs out of stack or heap. Text that is
 * not HOCON is let through, for the library to reject.
 */
final class Assignments {
  private static final int DEEPEST_NESTING = 32;

  /** HOCON would keep these as part of the value, which then matches nothing. */
  private static final String FALSE_QUOTES = "'‘’“”„";

  enum Kind {
    OVERWRITE,
    APPEND,
    INCLUDE
  }

  /** The key has a number in brackets for each list that it lies in, unique to the entry. */
  record Assignment(Kind kind, String key, Origin origin) {}

  private record Scope(String key, boolean isList) {}

  private final List<Assignment> found = new ArrayList<>();
  private final Deque<Scope> scopes = new ArrayDeque<>();
  private final StringBuilder name = new StringBuilder();
  private final String file;
  private final String under;
  private final Substitutions substitutions;
  private int line = 1;
  private String key;
  private boolean inValue;
  private boolean awaitsValue;
  private boolean keepsEarlierValue;

  private Assignments(String file, String under, Substitutions substitutions) {
    this.file = file;
    this.under = under;
    this.substitutions = substitutions;
    this.key = under;
    scopes.push(new Scope(under, false));
  }

  /** Scans a file whose keys lie under the given one. */
  static List<Assignment> in(String text, String file, String under, Substitutions substitutions) {
    var scan = new Assignments(file, under, substitutions);
    for (var tokens = new Tokens(text); tokens.next(); ) {
      scan.line = tokens.line();
      scan.accept(tokens.token());
    }
    return scan.found;
  }

  private void accept(String token) {
    if (awaitsValue) {
      if (token.equals("\n")) {
        return;
      }
      awaitsValue = false;
      // A value that opens with a substitution builds on, or knowingly replaces, the earlier one.
      add(token.startsWith("${") ? Kind.APPEND : Kind.OVERWRITE);
    }
    switch (token) {
      case "=", ":" -> awaitsValue = endName();
      case "+=" -> {
        endName();
        add(Kind.APPEND);
        key = entryOf(key);
      }
      case "{", "[" -> open(token.equals("["));
      case "}", "]" -> close();
      case ",", "\n" -> inValue = scopes.element().isList();
      default -> word(token);
    }
  }

  private void word(String token) {
    if (FALSE_QUOTES.indexOf(token.charAt(0)) >= 0) {
      throw new ConfException(
          new Origin(file, line),
          "HOCON does not take "
              + token.charAt(0)
              + " for a quote: use a straight double quote, \"");
    }
    if (inValue) {
      substitutions.noteText(key, token.length());
      if (token.startsWith("${")) {
        substitute(token.replaceAll("[${?}\"\\s]", ""));
      }
      return;
    }
    if (name.isEmpty() && token.equals("include")) {
      key = scopes.element().key();
      add(Kind.INCLUDE);
      inValue = true;
    } else {
      name.append(token.replace("\"", ""));
    }
  }

  private void substitute(String path) {
    if (path.equals(key) && !keepsEarlierValue) {
      keepEarlierValue();
      return;
    }
    var origin = new Origin(file, line);
    substitutions.noteCopy(path, key, origin);
    if (!under.isEmpty()) { // An included file's paths are tried from where it is included, too.
      substitutions.noteCopy(under + "." + path, key, origin);
    }
  }

  /** In {@code routes = [...] ${routes}} the new entries go first, and nothing is lost. */
  private void keepEarlierValue() {
    keepsEarlierValue = true;
    for (int i = found.size() - 1; i >= 0; i--) {
      if (found.get(i).key().equals(key)) {
        found.set(i, new Assignment(Kind.APPEND, key, found.get(i).origin()));
        return;
      }
    }
  }

  private boolean endName() {
    if (name.isEmpty()) {
      return false;
    }
    String parent = scopes.element().key();
    key = parent.isEmpty() ? name.toString() : parent + "." + name;
    name.setLength(0);
    keepsEarlierValue = false;
    inValue = true;
    checkNesting(key.chars().filter(c -> c == '.').count());
    return true;
  }

  private void open(boolean isList) {
    endName();
    Scope parent = scopes.element();
    scopes.push(new Scope(parent.isList() ? entryOf(parent.key()) : key, isList));
    inValue = isList;
    checkNesting(scopes.size());
  }

  private void close() {
    if (scopes.size() > 1) {
      key = scopes.pop().key();
    }
    inValue = true;
  }

  private String entryOf(String list) {
    return list + "[" + Integer.toUnsignedString(file.hashCode()) + found.size() + "]";
  }

  private void add(Kind kind) {
    found.add(new Assignment(kind, key, new Origin(file, line)));
  }

  private void checkNesting(long depth) {
    if (depth > DEEPEST_NESTING) {
      throw new ConfException(
          new Origin(file, line), "nested more than " + DEEPEST_NESTING + " deep");
    }
  }
}
