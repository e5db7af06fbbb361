package io.governor.core.time;

/** A machine that is never short of processors or heap, and cannot measure its threads. */
public final class IdleVitals implements Vitals {
  @Override
  public int processors() {
    return 1000;
  }

  @Override
  public long processNanos() {
    return 0;
  }

  @Override
  public double machineLoad() {
    return 0;
  }

  @Override
  public long maxHeapBytes() {
    return 64 << 20;
  }

  @Override
  public long usedHeapBytes() {
    return 0;
  }

  @Override
  public long currentThread() {
    return 1;
  }

  @Override
  public boolean isCurrentThreadVirtual() {
    return false;
  }

  @Override
  public long processorNanosOf(long thread) {
    return -1;
  }

  @Override
  public long allocatedBytesOf(long thread) {
    return -1;
  }
}
