package io.governor.core.conf;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.core.policy.Policies;
import java.time.Duration;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;

class ConfFuzzTest {
  private static final String CONF =
      """
      mode = enforce # a comment
      clients { deny = ["192.0.2.0/24"], unlimited += "::1" }
      groups.paid { key = "header:K", values = [a, \"""b\"""] }
      limits.api { key = [address, path], rate = "5/min", for.paid { rate = 9/s } }
      routes = [{ match = "GET /a/{id}?x=1", limits = [api], cost = 2, wait = 1s }]
      """;

  @Property(seed = "1", tries = 1000)
  void anyTextIsAUsableRateOrIsRefusedInPlainWords(@ForAll("rates") String text) {
    try {
      Rate rate = Rate.parse(text);
      assertThat(rate.perSecond()).isPositive().isLessThanOrEqualTo(1e9);
      assertThat(Rate.parse(rate.toString())).isEqualTo(rate);
    } catch (IllegalArgumentException refused) {
      assertThat(refused).isExactlyInstanceOf(IllegalArgumentException.class);
    }
  }

  @Property(seed = "2", tries = 200)
  void rateIsReadBackAsItIsPrinted(
      @ForAll @LongRange(min = 1, max = 1_000_000) long count,
      @ForAll @LongRange(min = 1_000_000, max = 31_622_400_000_000_000L) long nanos) {
    var rate = new Rate(count, Duration.ofNanos(nanos));
    assertThat(Rate.parse(rate.toString())).isEqualTo(rate);
  }

  @Property(seed = "3", tries = 500)
  void damagedConfIsReadOrIsRefusedOnOneLineThatNamesTheFile(
      @ForAll @IntRange(max = 290) int at,
      @ForAll @IntRange(max = 6) int cut,
      @ForAll("syntax") String inserted) {
    try {
      Policies.of(
          CONF.substring(0, at) + inserted + CONF.substring(Math.min(CONF.length(), at + cut)));
    } catch (ConfException refused) {
      assertThat(refused.getMessage()).startsWith("governor.conf").hasLineCount(1);
    }
  }

  @Provide
  Arbitrary<String> rates() {
    return Combinators.combine(
            Fragments.joined(3, "0", "1", "7", "999999", ".", "-", "r", " "),
            Fragments.joined(2, "/", " per "),
            Fragments.joined(2, "0", "3", ".000000001", "999999999", " "),
            Fragments.joined(1, "s", "ms", "MIN", "day"))
        .as((count, per, amount, unit) -> count + per + amount + unit);
  }

  @Provide
  Arbitrary<String> syntax() {
    return Fragments.joined(
        4,
        "{",
        "}",
        "[",
        "]",
        ",",
        "\n",
        "=",
        "+=",
        ":",
        "\"",
        "\"\"\"",
        "\\",
        "#",
        "//",
        ".",
        " ",
        "${mode}",
        "${?x}",
        "${",
        "null",
        "\ninclude ",
        "\"\\u0000\"",
        "file(",
        ")",
        "\u2003");
  }
}
