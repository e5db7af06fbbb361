package io.governor.server.inspect;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Four visitors behind a proxy are four clients, or else the replay says why they are not. */
class HiddenVisitorsTest {
  private static final String LIMIT =
      """
      limits.each { key = address, rate = "2/min" }
      routes = [{ match = "/*", limits = [each] }]
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          127.0.1.1:443 VISITOR - - REST | |
          VISITOR - - REST "-" "agent" "-" 10.0.0.9:8080 rt=0.1 | |
          10.0.0.2 - - REST "-" "agent" "VISITOR" | trusted-proxies = [10.0.0.2] |
          10.0.0.2 VISITOR - - REST | trusted-proxies = [10.0.0.2] | %h %{X-Forwarded-For}i %l %u %t "%r" %s %b
          10.0.0.2 - - REST VISITOR | | %{proxy}n %l %u %t "%r" %s %b %h
          10.0.0.2 - - REST "VISITOR" | trusted-proxies = [10.0.0.2], address-header = X-Real-IP | $remote_addr - - [$time_local] "$request" $status $size "$http_x_real_ip"
          VISITOR, 10.0.0.2 - - REST | trusted-proxies = [10.0.0.2] | %{X-Forwarded-For}i %l %u %t "%r" %s %b
          """)
  void theyAreFourClients(String line, String clients, String format) throws IOException {
    assertThat(replay(line, clients, format).output())
        .contains("Clients refused: 4 of 4", "rate = \"3/min\"");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          10.0.0.2 VISITOR - - REST | | line 1 has more than ADDRESS - USER
          VISITOR, 10.0.0.2 - - REST | | line 1 has more than ADDRESS - USER
          10.0.0.2 - VISITOR - REST | | user holds 4 addresses
          10.0.0.2 - - REST VISITOR | | field 3 after the request holds 4 addresses
          10.0.0.2 - - REST "-" "agent" VISITOR, 10.0.0.1 | | field 5 after the request holds 4
          10.0.0.2 - - REST "-" "agent" xff="VISITOR" | | field 5 after the request holds 4
          10.0.0.2 - - REST "-" "agent" "VISITOR" | | list them in clients.trusted-proxies
          10.0.0.2 - - REST "-" "agent" "VISITOR, 10.0.0.1" | trusted-proxies = [10.0.0.2] | such as 10.0.0.1
          10.0.0.2 - - REST "-" "agent" "VISITOR" | trusted-proxies = [10.0.0.2], address-header = X-Real-IP | Governor reads X-Real-IP
          {"ip":"10.0.0.2","ts":1907978400,"request":"GET / HTTP/1.1","real":"VISITOR"} | | the key real holds 4
          """)
  void orThereIsAnErrorAndNoRate(String line, String clients, String cause) throws IOException {
    Run run = replay(line, clients, null);
    assertThat(run.output()).contains(cause, "--format").doesNotContain("rate =");
    assertThat(run.status()).isOne();
  }

  @Test
  void aLogWithNoTraceOfThemSuggestsNoRate() throws IOException {
    assertThat(replay("10.0.0.2 - - REST", "trusted-proxies = [10.0.0.2]", null).output())
        .contains("the log has no X-Forwarded-For", "No rate is suggested")
        .doesNotContain("rate =");
  }

  private Run replay(String line, String clients, String format) throws IOException {
    String whole = line.replace("REST", "[18/Jun/2030:10:00:00 +0000] \"GET / HTTP/1.1\" 200 5");
    String log =
        IntStream.range(0, 12)
            .mapToObj(i -> whole.replace("VISITOR", "198.51.100." + (1 + i % 4)))
            .collect(joining("\n"));
    String conf = LIMIT + "clients { " + (clients == null ? "" : clients) + " }";
    var arguments = new ArrayList<Object>();
    arguments.add(Files.writeString(folder.resolve("g.conf"), conf));
    arguments.add(Files.writeString(folder.resolve("access.log"), log));
    arguments.addAll(format == null ? List.of() : List.of("--format", format));
    return Run.of(new ReplayCommand(), arguments.toArray());
  }
}
