package io.governor.core.gate;

import static io.governor.core.gate.Sale.START;
import static io.governor.core.gate.SpentRecord.Outcome.ACCEPTED;
import static io.governor.core.gate.SpentRecord.Outcome.SPENT;
import static io.governor.core.gate.SpentRecord.Outcome.UNAVAILABLE;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.core.gate.SpentRecord.Outcome;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LocalSpentRecordTest {
  private static final int CAPACITY = 8192;

  private Instant now = START;
  private final SpentRecord record = new LocalSpentRecord(() -> now, CAPACITY * 32 * 16);

  @Test
  void fullRecordRefusesAndForgetsNothingUntilItExpires() {
    List<Outcome> first = spendAll("old", 3 * CAPACITY, START);
    assertThat(first).filteredOn(outcome -> outcome == ACCEPTED).hasSize(CAPACITY);

    now = START.plusMillis(59_000);
    assertThat(spendAll("old", 3 * CAPACITY, START))
        .isEqualTo(first.stream().map(was -> was == ACCEPTED ? SPENT : UNAVAILABLE).toList());

    now = START.plusSeconds(60);
    assertThat(spendAll("new", CAPACITY / 2, now)).containsOnly(ACCEPTED);
  }

  @Test
  void clockThatJumpsBackRevivesNothing() {
    spendAll("old", 100, START);
    now = START.plusSeconds(61);
    spendAll("new", CAPACITY / 2, now);
    now = START;

    assertThat(spendAll("old", 100, START)).containsOnly(SPENT);
  }

  @Test
  void useThatWasGivenBackOutlivesASweep() {
    spendAll("back", 100, START);
    IntStream.range(0, 100).forEach(i -> record.giveBack("back" + i));
    spendAll("other", CAPACITY / 2, START);

    assertThat(spendAll("back", 100, START)).containsOnly(ACCEPTED);
  }

  @Test
  void racingThreadsGetExactlyTheUsesAllowed() {
    long accepted =
        IntStream.range(0, 20_000)
            .parallel()
            .filter(i -> record.spend("id" + i % 1000, 3, START, START.plusSeconds(60)) == ACCEPTED)
            .count();

    assertThat(accepted).isEqualTo(3000);
  }

  private List<Outcome> spendAll(String prefix, int count, Instant issued) {
    return IntStream.range(0, count)
        .mapToObj(i -> record.spend(prefix + i, 1, issued, issued.plusSeconds(60)))
        .toList();
  }
}
