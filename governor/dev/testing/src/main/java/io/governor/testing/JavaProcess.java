package io.governor.testing;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A JVM of the JDK that runs this one. The arguments are those of the {@code java} command. */
public final class JavaProcess extends ChildProcess {
  /** The {@code java} command. */
  public static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin", "java").toString();

  /** Options that halve the start-up work of a JVM whose peak speed does not matter. */
  public static final List<String> QUICK_START =
      List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");

  private JavaProcess(ProcessBuilder builder) {
    super(builder);
  }

  public static JavaProcess start(String... arguments) {
    return start(List.of(arguments));
  }

  public static JavaProcess start(List<String> arguments) {
    return start(Path.of("."), Map.of(), arguments);
  }

  /** Starts in a given working folder, with these variables added to the environment. */
  public static JavaProcess start(
      Path folder, Map<String, String> environment, List<String> arguments) {
    var command = new ArrayList<String>();
    command.add(JAVA);
    command.addAll(arguments);
    var builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().putAll(environment);
    return new JavaProcess(builder);
  }
}
