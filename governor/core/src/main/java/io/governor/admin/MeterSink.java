package io.governor.admin;

import java.util.Map;
import java.util.function.DoubleSupplier;

/** Where meters are shown. It names no class of Micrometer, whose copy may be the application's. */
@FunctionalInterface
public interface MeterSink {
  /** Shows a counter, or else a gauge, and returns what takes it away again. */
  Runnable show(
      String name,
      Map<String, String> tags,
      boolean counter,
      String description,
      DoubleSupplier value);
}
