package io.governor.server.inspect;

import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Option;

/** The option by which a command that starts no application learns of the application's pools. */
public final class OwnPools {
  @Option(
      names = "--pool",
      paramLabel = "NAME=SIZE",
      description =
          "A pool that the application brings, as in Spring Boot: --pool main=10. May be repeated.")
  private Map<String, Integer> sizes = new LinkedHashMap<>();

  public Map<String, Integer> sizes() {
    return sizes;
  }
}
