package io.governor.core.limit;

import io.governor.core.limit.Reference.Step;
import io.governor.core.time.ManualTime;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class ReferenceTest {
  @Property(tries = 400, seed = "1")
  void everyAlgorithmAdmitsDelaysAndRefusesAsTheReferenceDoes(
      @ForAll Algorithm algorithm,
      @ForAll @IntRange(min = 1, max = 12) int count,
      @ForAll("traffic") List<Step> steps) {
    var time = new ManualTime();
    var reference = new Reference(algorithm, count);
    var limiters = new Limiters(time, new Random(1), Limits.HEAP, null);
    reference.assertMatches(Limits.load(limiters, reference.settings()), time::advance, steps);
  }

  @Provide
  Arbitrary<List<Step>> traffic() {
    return Combinators.combine(
            Arbitraries.of(0, 0, 0, 1, 3, 9, 10, 11, 40, 130),
            Arbitraries.of("", "ana", "mira"),
            Arbitraries.integers().between(1, 4),
            Arbitraries.of(0, 0, 10, 25, 300))
        .as(Step::new)
        .list()
        .ofMaxSize(80);
  }
}
