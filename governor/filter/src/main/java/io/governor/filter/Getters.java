package io.governor.filter;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Optional;
import java.util.stream.Stream;

/** Follows a chain of fields and getters, such as {@code request.getConnector()}, by reflection. */
final class Getters {
  private Getters() {}

  /** What the first whole one of the chains leads to. They are joined by the word "or". */
  static Optional<Object> follow(String chains, Object start) {
    return Stream.of(chains.split(" or ", -1))
        .flatMap(chain -> followOne(chain, start).stream())
        .findFirst();
  }

  private static Optional<Object> followOne(String chain, Object start) {
    Optional<Object> reached = Optional.of(start);
    for (String member : chain.split("\\.", -1)) {
      reached = reached.flatMap(owner -> read(owner, member));
    }
    return reached;
  }

  private static Optional<Object> read(Object owner, String member) {
    try {
      if (member.endsWith("()")) {
        Method getter = owner.getClass().getMethod(member.substring(0, member.length() - 2));
        getter.setAccessible(true);
        return Optional.ofNullable(getter.invoke(owner));
      }
      Field field = owner.getClass().getDeclaredField(member);
      field.setAccessible(true);
      return Optional.ofNullable(field.get(owner));
    } catch (ReflectiveOperationException | RuntimeException e) {
      return Optional.empty();
    }
  }
}
