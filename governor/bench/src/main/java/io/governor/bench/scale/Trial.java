package io.governor.bench.scale;

import io.governor.bench.report.Median;
import io.governor.core.admission.Admission;
import io.governor.core.client.Address;
import io.governor.core.client.AddressSet;
import io.governor.core.http.PlainRequest;
import io.governor.core.http.Step;
import io.governor.runtime.ConfSource;
import io.governor.runtime.Host;
import io.governor.runtime.Node;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;

/** A running Governor on a conf of one size, and requests spread over all its routes. */
final class Trial implements AutoCloseable {
  private static final int REQUESTS = 8192;

  private final Node node;
  private final double readMillis;
  private final List<PlainRequest> requests;
  private final List<Double> nanosByRound = new ArrayList<>();

  Trial(Growth growth, int size, long seed) {
    var random = new Random(seed);
    var source = ConfSource.text(growth.conf(size, random), Path.of("scale.conf"));
    long start = System.nanoTime();
    node = new Node(source, Host.FOREIGN, Map.of(), false);
    readMillis = (System.nanoTime() - start) / 1e6;
    AddressSet denied = node.conf().policy().clients().deny();
    requests =
        Stream.generate(() -> Growth.address(random))
            .filter(address -> !denied.contains(Objects.requireNonNull(Address.parse(address))))
            .limit(REQUESTS)
            .map(address -> PlainRequest.of("GET", growth.target(size, random)).from(address))
            .toList();
  }

  /** Takes every request through all layers. Each arrives while the one before it still runs. */
  void playRound() {
    long start = System.nanoTime();
    Admission running = node.admission(requests.get(0), 0);
    running.advance();
    for (PlainRequest request : requests) {
      Admission next = node.admission(request, 0);
      Step step = next.advance();
      running.close();
      if (!((step instanceof Step.Wait ? next.advance() : step) instanceof Step.Proceed)) {
        throw new IllegalStateException(request + " was not admitted");
      }
      running = next;
    }
    running.close();
    nanosByRound.add((double) (System.nanoTime() - start) / REQUESTS);
  }

  /** The median of the later half of the rounds; the earlier half warms up. */
  double nanosPerRequest() {
    return Median.of(
        nanosByRound.stream()
            .skip(nanosByRound.size() / 2)
            .mapToDouble(Double::doubleValue)
            .toArray());
  }

  double readMillis() {
    return readMillis;
  }

  @Override
  public void close() {
    node.close();
  }
}
