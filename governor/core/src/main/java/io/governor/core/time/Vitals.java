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

  long currentThread();

  boolean isCurrentThreadVirtual();

  /** The processor time that a thread has used. Negative if the JVM does not tell. */
  long processorNanosOf(long thread);

  /** All that a thread has ever allocated. Negative if the JVM does not tell. */
  long allocatedBytesOf(long thread);
}
