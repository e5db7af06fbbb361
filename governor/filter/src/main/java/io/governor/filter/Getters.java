package io.governor.filter;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows a chain of fields and getters, such as {@code request.getConnector()}, by reflection.
 * Thread-safe.
 */
final class Getters {
  @FunctionalInterface
  private interface Reader {
    @Nullable Object readFrom(Object owner) throws ReflectiveOperationException;
  }

  private record Found(Class<?> type, Reader reader) {}

  /** One field or getter. It is looked up again only for an owner of another class. */
  private static final class Member {
    private final String name;
    private volatile @Nullable Found found;

    Member(String name) {
      this.name = name;
    }

    @Nullable Object readFrom(Object owner) {
      Found known = found;
      if (known == null || known.type != owner.getClass()) {
        known = new Found(owner.getClass(), readerIn(owner.getClass()));
        found = known;
      }
      try {
        return known.reader.readFrom(owner);
      } catch (ReflectiveOperationException e) {
        return null;
      }
    }

    private Reader readerIn(Class<?> type) {
      try {
        if (name.endsWith("()")) {
          Method getter = type.getMethod(name.substring(0, name.length() - 2));
          getter.setAccessible(true);
          return owner -> getter.invoke(owner);
        }
        Field field = type.getDeclaredField(name);
        field.setAccessible(true);
        return field::get;
      } catch (ReflectiveOperationException | RuntimeException e) {
        return owner -> null;
      }
    }
  }

  private final List<List<Member>> chains;

  /** Several chains are joined by the word "or". */
  Getters(String text) {
    chains =
        Stream.of(text.split(" or ", -1))
            .map(chain -> Stream.of(chain.split("\\.", -1)).map(Member::new).toList())
            .toList();
  }

  /** What the first whole one of the chains leads to. */
  Optional<Object> follow(Object start) {
    for (List<Member> chain : chains) {
      Object reached = start;
      for (int i = 0; reached != null && i < chain.size(); i++) {
        reached = chain.get(i).readFrom(reached);
      }
      if (reached != null) {
        return Optional.of(reached);
      }
    }
    return Optional.empty();
  }
}
