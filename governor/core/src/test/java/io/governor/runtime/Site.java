package io.governor.runtime;

import io.governor.core.admission.Admission;
import io.governor.core.conf.ConfFile;
import io.governor.core.http.PlainRequest;
import io.governor.core.http.Step;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A real node with no server in front, whose conf is edited without a file. */
public final class Site implements AutoCloseable {
  public final Node node;

  public Site(String conf) {
    node = new Node(ConfSource.text(conf, Path.of("governor.conf")), Host.FOREIGN, Map.of(), false);
  }

  /** Returns the keys that need a restart. */
  public List<String> edit(String conf) {
    return node.check(ConfFile.parse(conf)).apply();
  }

  /** Takes a request to its end, and returns its status. */
  public int send(PlainRequest request) {
    try (Admission admission = node.admission(request, 0)) {
      Step step = admission.advance();
      for (; step instanceof Step.Wait wait; step = admission.advance()) {
        wait.until().join();
      }
      return step instanceof Step.Answer answer ? answer.reply().status() : 200;
    }
  }

  public int get(String target) {
    return send(PlainRequest.of("GET", target));
  }

  /** How many of so many requests are served. */
  public long served(int requests, String target) {
    return IntStream.range(0, requests).filter(i -> get(target) == 200).count();
  }

  /** Starts a request, which runs or waits until the caller closes it. */
  public Admission hold(String target) {
    Admission admission = node.admission(PlainRequest.of("GET", target), 0);
    admission.advance();
    return admission;
  }

  @Override
  public void close() {
    node.close();
  }
}
