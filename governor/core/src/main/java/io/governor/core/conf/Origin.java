package io.governor.core.conf;

/** The place in a conf where something was written. A line below 1 means that it was left out. */
public record Origin(String file, int line) {
  public boolean isWritten() {
    return line > 0;
  }

  @Override
  public String toString() {
    return isWritten() ? file + ":" + line : file;
  }
}
