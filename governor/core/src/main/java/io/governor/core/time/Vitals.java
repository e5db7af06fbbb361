package io.governor.core.time;

/** What the JVM tells of its processors, its heap and its threads. A simulation tells its own. */
public interface Vitals {
  int processors();

  /** The processor time that this process has used, over all its threads. */
  long processNanos();

  /** How busy the machine's processors have been since the last call, from 0 to 1. */
  double machineLoad();

  long maxHeapBytes();

  /** The part of the heap that is in use, garbage included. */
  long usedHeapBytes();

  ThreadVitals currentThread();
}
