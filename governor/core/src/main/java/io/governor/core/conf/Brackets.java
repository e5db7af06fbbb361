package io.governor.core.conf;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;

/**
 * Finds a brace or a bracket that is never closed. The HOCON library reports only an unexpected end
 * of the text.
 */
final class Brackets {
  private record Opening(String bracket, int line, int indent) {}

  private Brackets() {}

  /**
   * The error for the bracket that is most likely left open. That is the first one whose closing
   * bracket begins a line with less indentation, or else the innermost one that is still open at
   * the end.
   */
  static Optional<ConfException> unclosedIn(String text, String file) {
    Deque<Opening> open = new ArrayDeque<>();
    Opening suspect = null;

    int indent = -1;
    for (var tokens = new Tokens(text); tokens.next(); ) {
      String token = tokens.token();
      boolean beginsLine = indent < 0;
      indent = beginsLine ? tokens.column() : indent;
      if (token.equals("{") || token.equals("[")) {
        open.push(new Opening(token, tokens.line(), indent));
      } else if ((token.equals("}") || token.equals("]")) && !open.isEmpty()) {
        Opening partner = open.pop();
        if (suspect == null && beginsLine && indent < partner.indent() && !open.isEmpty()) {
          suspect = partner;
        }
      }

      if (token.equals("\n")) {

        indent = -1;
      }
    }
    if (open.isEmpty()) {
      return Optional.empty();
    }
    Opening unclosed = suspect != null ? suspect : open.element();
    return Optional.of(
        new ConfException(
            new Origin(file, unclosed.line()),
            "not valid HOCON: the %s on this line, or one inside it, is never closed"
                .formatted(unclosed.bracket())));
  }
}
