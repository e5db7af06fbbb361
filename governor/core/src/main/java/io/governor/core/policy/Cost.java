package io.governor.core.policy;

import io.governor.core.conf.Setting;
import io.governor.core.http.Request;

/** What a request is charged by the limits on a route: a number, or the length of its body. */
public record Cost(long fixed) {
  /** Stands for the cost of a body whose length is not declared. */
  public static final long UNKNOWN = Long.MAX_VALUE;

  static final Cost ONE = new Cost(1);
  private static final Cost CONTENT_LENGTH = new Cost(0);

  static Cost read(Setting setting) {
    return setting.is("content-length")
        ? CONTENT_LENGTH
        : new Cost(setting.number(1, 1_000_000_000_000L));
  }

  public boolean isInBytes() {
    return fixed == 0;
  }

  long of(Request request) {
    if (fixed > 0) {
      return fixed;
    }
    long length = request.contentLength();
    return length < 0 ? UNKNOWN : Math.max(1, length);
  }

  @Override
  public String toString() {
    return fixed > 0 ? Long.toString(fixed) : "content-length";
  }
}
