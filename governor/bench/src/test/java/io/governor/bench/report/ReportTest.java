package io.governor.bench.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.StringReader;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.xml.sax.InputSource;

class ReportTest {
  @Test
  void oneLostRequestInAMillionIsNotShownAsAll() {
    assertThat(Target.share("served", 0.999_999, 1))
        .isEqualTo(new Target("served", "99.9%", "100%", false));
  }

  @Test
  void figureThatCouldNotBeMeasuredMissesItsTarget() {
    var verdicts = new Verdicts("server");
    verdicts.add(List.of(Target.atMost("p99", 30, 30)), "governor");
    assertThat(verdicts.exitCode()).isZero();

    verdicts.add(List.of(Target.atMost("p99", Double.NaN, 30)), "filter");

    assertThat(verdicts.exitCode()).isEqualTo(1);
    assertThat(verdicts.toString())
        .contains("| filter | p99 | - | at most 30 | **missed** |", "1 of 2 targets met");
  }

  @Test
  void chartIsWellFormedAndItsAxesEndOnRoundNumbers() throws Exception {
    var chart = new Chart("a < b & c", "offered", "served");
    chart.add("<governor>", List.of(new Chart.Point(0, 0), new Chart.Point(9_900, 1_880)));

    var document =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(new InputSource(new StringReader(chart.svg())));

    assertThat(document.getDocumentElement().getTextContent().lines())
        .contains("a < b & c", "<governor>", "1,500", "10,000")
        .doesNotContain("2,500", "12,000");
  }
}
