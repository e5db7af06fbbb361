package io.governor.core.time;

/** A machine that is never short of processors or heap, and cannot measure its threads. */
public final class IdleVitals implements Vitals, ThreadVitals {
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
  public ThreadVitals currentThread() {
    return this;
  }

  @Override
  public boolean isVirtual() {
    return false;
  }

  @Override
  public long processorNanos() {
    return -1;
  }

  @Override
  public long allocatedBytes() {
    return -1;
  }

  @Override
  public int blocker() {
    return 0;
  }

  @Override
  public boolean isBorrowing() {
    return false;
  }
}
