package io.governor.shop;

import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.queue.Item;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

final class StandInVendorTest {
  @Test
  void dropsWhatExceedsFourHundredInAnySecond() {
    var nanos = new AtomicLong(600_000_000);
    var vendor = new StandInVendor(nanos::get);
    var text = new Item("id", "text", 1);

    vendor.handle(nCopies(400, text));
    nanos.addAndGet(999_999_999);
    vendor.handle(nCopies(1, text));
    nanos.addAndGet(1);
    vendor.handle(nCopies(402, text));

    assertThat(vendor.tally()).isEqualTo(new StandInVendor.Tally(800, 3));
  }
}
