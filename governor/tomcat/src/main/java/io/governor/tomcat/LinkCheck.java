package io.governor.tomcat;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.governor.tomcat.connection.NotAnOverride;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Type;

/**
 * Links the connector's classes against Tomcat at the start. The JVM would do that at the first
 * call, perhaps in an overload, and would never say that an override is no longer called.
 *
 * <p>It reads what is relied on from the class files, so there is no list to keep. It takes every
 * public or protected method in a subclass of Tomcat's for an override, unless it is marked {@link
 * NotAnOverride}.
 */
final class LinkCheck {
  private static final String OURS = "io.governor.tomcat.";
  private static final String TOMCATS = "org.apache.";

  /** The tags of the constants that name a field, a method and an interface's method. */
  private static final Set<Integer> MEMBER_TAGS = Set.of(9, 10, 11);

  private record Use(String owner, String signature) {}

  private final ClassLoader loader;
  private final Map<Class<?>, Set<String>> signatures = new HashMap<>();

  LinkCheck(ClassLoader loader) {
    this.loader = loader;
  }

  /** Looks at these classes, and at all of the connector's that they use. */
  Optional<String> firstChangeUnder(List<String> roots) {
    var seen = new HashSet<>(roots);
    var pending = new ArrayDeque<>(roots);
    try {
      while (!pending.isEmpty()) {
        Class<?> ours = Class.forName(pending.remove(), false, loader);
        for (Use use : usesIn(ours)) {
          if (!signaturesOf(Class.forName(use.owner(), false, loader)).contains(use.signature())) {
            return Optional.of(use.owner() + " has no " + use.signature());
          }
          if (use.owner().startsWith(OURS) && seen.add(use.owner())) {
            pending.add(use.owner());
          }
        }
        Optional<String> misfit = misfitAsSubclass(ours);
        if (misfit.isPresent()) {
          return misfit;
        }
      }
      return Optional.empty();
    } catch (ClassNotFoundException | LinkageError | IOException e) {
      return Optional.of(e.toString());
    }
  }

  private Optional<String> misfitAsSubclass(Class<?> ours) {
    Class<?> parent = ours.getSuperclass();
    if (parent == null) {
      return Optional.empty();
    }
    Stream<String> unwritten =
        Stream.of(ours.getMethods())
            .filter(method -> Modifier.isAbstract(method.getModifiers()))
            .map(
                method -> method.getDeclaringClass().getName() + " has a new " + signature(method));
    Stream<String> neverCalled =
        Stream.of(ours.getDeclaredMethods())
            .filter(method -> isTomcats(parent) && isInherited(method) && !method.isBridge())
            .filter(method -> !isMarkedAsOurs(method))
            .filter(method -> withBridges(method).noneMatch(signaturesOf(parent)::contains))
            .map(method -> parent.getName() + " has no " + signature(method));
    return Stream.concat(unwritten, neverCalled).findFirst();
  }

  /** An override that narrows a generic type is called through a bridge that the compiler adds. */
  private static Stream<String> withBridges(Method method) {
    return Stream.of(method.getDeclaringClass().getDeclaredMethods())
        .filter(other -> other.equals(method) || other.isBridge())
        .filter(other -> other.getName().equals(method.getName()))
        .filter(other -> other.getParameterCount() == method.getParameterCount())
        .map(LinkCheck::signature);
  }

  /** The members of Tomcat's classes and of ours that a class names in its constant pool. */
  private List<Use> usesIn(Class<?> ours) throws IOException {
    ClassReader file;
    try (InputStream in = loader.getResourceAsStream(Type.getInternalName(ours) + ".class")) {
      file = new ClassReader(requireNonNull(in));
    }
    var text = new char[file.getMaxStringLength()];
    var uses = new ArrayList<Use>();
    for (int constant = 1; constant < file.getItemCount(); constant++) {
      int at = file.getItem(constant); // Zero for the second half of a long or a double.
      if (at > 0 && MEMBER_TAGS.contains(file.readByte(at - 1))) {
        String owner = file.readClass(at, text).replace('/', '.');
        int nameAndType = file.getItem(file.readUnsignedShort(at + 2));
        if (owner.startsWith(OURS) || owner.startsWith(TOMCATS)) {
          uses.add(
              new Use(
                  owner,
                  file.readUTF8(nameAndType, text) + " " + file.readUTF8(nameAndType + 2, text)));
        }
      }
    }
    return uses;
  }

  private Set<String> signaturesOf(Class<?> type) {
    return signatures.computeIfAbsent(
        type,
        unread ->
            Stream.concat(Stream.of(type.getDeclaredConstructors()), fieldsAndMethodsOf(type))
                .filter(member -> !isTomcats(member.getDeclaringClass()) || isInherited(member))
                .map(LinkCheck::signature)
                .collect(toSet()));
  }

  private static Stream<Member> fieldsAndMethodsOf(Class<?> type) {
    Stream<Member> own =
        Stream.concat(Stream.of(type.getDeclaredFields()), Stream.of(type.getDeclaredMethods()));
    Stream<Class<?>> parents =
        Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()));
    return Stream.concat(own, parents.flatMap(LinkCheck::fieldsAndMethodsOf));
  }

  private static String signature(Member member) {
    if (member instanceof Constructor<?> constructor) {
      return "<init> " + Type.getConstructorDescriptor(constructor);
    }
    return member.getName()
        + " "
        + (member instanceof Method method
            ? Type.getMethodDescriptor(method)
            : Type.getDescriptor(((Field) member).getType()));
  }

  /** By name, since the classes under check may come from another loader than this one. */
  private static boolean isMarkedAsOurs(Method method) {
    return Stream.of(method.getAnnotations())
        .anyMatch(mark -> mark.annotationType().getName().equals(NotAnOverride.class.getName()));
  }

  private static boolean isInherited(Member member) {
    return (member.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0;
  }

  private static boolean isTomcats(Class<?> type) {
    return type.getName().startsWith(TOMCATS);
  }
}
