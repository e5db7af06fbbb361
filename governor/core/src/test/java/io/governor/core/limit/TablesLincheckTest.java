package io.governor.core.limit;

import static org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt.forClasses;

import io.governor.core.conf.Rate;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TablesLincheckTest {
  /** Keys that all meet in one table, which the fourth makes grow. */
  @Param(name = "key", gen = IntGen.class, conf = "1:4")
  public static class Buckets {
    private static final Allowance TWO =
        new Allowance(Algorithm.TOKEN_BUCKET, Rate.parse("1/s"), 2);

    private final Balances balances = new Balances(() -> 0, () -> 1 << 20);
    private final Reservation first = balances.charge(1L << 60, TWO, 1, 0, true);

    public Buckets() {
      charge(2);
    }

    @Operation(runOnce = true)
    public void refund() {
      first.settle(0);
    }

    @Operation
    public final long charge(@Param(name = "key") int key) {
      Reservation reservation = balances.charge((long) key << 60, TWO, 1, 0, true);
      return reservation.admitted() ? reservation.remaining() : -1;
    }
  }

  /** A new key's log is empty until it is charged, so another new key's sweep may drop it. */
  @Param(name = "key", gen = IntGen.class, conf = "1:4")
  public static class Logs {
    private static final Allowance TWO = new Allowance(Algorithm.SLIDING_LOG, Rate.parse("2/s"), 2);

    private final SlidingLogs logs = new SlidingLogs(() -> 0, () -> 1 << 20);

    @Operation
    public long charge(@Param(name = "key") int key) {
      Reservation reservation = logs.charge(key, TWO, 1, 0, true);
      return reservation.admitted() ? reservation.remaining() : -1;
    }
  }

  @ParameterizedTest
  @ValueSource(classes = {Buckets.class, Logs.class})
  void chargesAreLinearizableWhileATableGrowsOrIsSwept(Class<?> table) {
    new ModelCheckingOptions()
        // Lincheck takes a loop that only lets time pass for one that never ends.
        .addGuarantee(forClasses(Balances.class.getName()).methods("standBack").ignore())
        .iterations(8)
        .invocationsPerIteration(60)
        .actorsBefore(0)
        .actorsPerThread(3)
        .actorsAfter(3)
        .check(table);
  }
}
