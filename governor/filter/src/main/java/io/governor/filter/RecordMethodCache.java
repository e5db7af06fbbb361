package io.governor.filter;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.runtime.ObjectMethods;
import java.util.List;

/**
 * Java 17 remembers the last types for which it made a record's {@code equals}, {@code hashCode}
 * and {@code toString}, in static method handles. If they are Governor's, that pins the class
 * loader of an undeployed application.
 */
final class RecordMethodCache {
  private RecordMethodCache() {}

  /** Has those methods made once more, for a type of the JDK's own. */
  static void flush() {
    if (Runtime.version().feature() != 17) {
      return;
    }
    MethodHandle getter = MethodHandles.identity(String.class);
    try {
      for (String method : List.of("equals", "hashCode", "toString")) {
        ObjectMethods.bootstrap(
            MethodHandles.lookup(), method, MethodHandle.class, String.class, "text", getter);
      }
    } catch (Throwable e) {
      throw new IllegalStateException("the JDK cannot make a record's methods", e);
    }
  }
}
