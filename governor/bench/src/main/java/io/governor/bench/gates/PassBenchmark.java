package io.governor.bench.gates;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.jr.ob.JSON;
import io.governor.core.client.Address;
import io.governor.core.client.Client;
import io.governor.core.conf.ConfFile;
import io.governor.core.gate.GateRule;
import io.governor.core.gate.Gates;
import io.governor.core.gate.LocalSpentRecord;
import io.governor.core.gate.Secret;
import io.governor.core.gate.Site;
import io.governor.core.gate.SpentRecord;
import io.governor.core.gate.Widget;
import io.governor.core.http.PlainRequest;
import io.governor.core.http.Request;
import io.governor.core.http.Step;
import io.governor.core.limit.Limiters;
import java.io.IOException;
import java.io.InputStream;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/** The check of a good pass, without and with recording it as spent, beside one bare HMAC. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 4, time = 1)
@Fork(value = 1, jvmArgs = "-Xmx512m")
public class PassBenchmark {
  private static final int BATCH = 200;

  @Benchmark
  public byte[] bareHmac(Hmac hmac) {
    return hmac.mac.doFinal(hmac.message);
  }

  @Benchmark
  @OperationsPerInvocation(BATCH)
  public void passCheck(Sale sale, Blackhole sink) {
    for (Request order : sale.orders) {
      sink.consume((Step.Proceed) sale.gates.check(sale.rule, order, sale.client, sink::consume));
    }
  }

  /** A message as long as the one that the pass signs. */
  @State(Scope.Thread)
  public static class Hmac {
    final Mac mac;
    final byte[] message = new byte[24 + "p sale POST 6 /order##203.0.113.7".length()];

    public Hmac() {
      try {
        mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(new byte[32], "HmacSHA256"));
      } catch (GeneralSecurityException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  /** A sale that takes one batch of orders a second by its own clock. */
  @State(Scope.Thread)
  public static class Sale implements Site, InstantSource, SpentRecord {
    @Param({"false", "true"})
    public boolean spends;

    final GateRule rule = GateRule.read("sale", ConfFile.parse("captcha = off"));
    final Client client = new Client(requireNonNull(Address.parse("203.0.113.7")), null, false);
    final List<Request> orders = new ArrayList<>();
    final Gates gates;
    private final SpentRecord spent;
    private long secondsPassed;

    public Sale() {
      var random = new SecureRandom();
      long heapBytes = Runtime.getRuntime().maxMemory();
      spent = new LocalSpentRecord(this, heapBytes);
      gates =
          new Gates(
              Map.of("sale", rule),
              this,
              new Widget(Map.of(), null, Map.of()),
              Secret.random(random),
              this,
              new Limiters(System::nanoTime, random, heapBytes, null),
              this,
              random);
    }

    @Setup(Level.Invocation)
    public void issuePasses() throws IOException {
      secondsPassed++;
      orders.clear();
      for (int i = 0; i < BATCH; i++) {
        var issued = (Step.Answer) gates.serve(PlainRequest.of("POST", Buyer.GATE), client);
        orders.add(new Order(String.valueOf(JSON.std.mapFrom(issued.reply().body()).get("path"))));
      }
    }

    @Override
    public Outcome spend(String id, int uses, Instant issued, Instant expires) {
      return spends ? spent.spend(id, uses, issued, expires) : Outcome.ACCEPTED;
    }

    @Override
    public void giveBack(String id) {
      spent.giveBack(id);
    }

    @Override
    public long millis() {
      return System.currentTimeMillis() + 1000 * secondsPassed;
    }

    @Override
    public Instant instant() {
      return Instant.ofEpochMilli(millis());
    }

    @Override
    public GateRule gateFor(Request request) {
      return rule;
    }

    @Override
    public String onlyPathOf(GateRule gate) {
      return "/order";
    }

    @Override
    public boolean isUnlimited(Client who) {
      return true;
    }

    @Override
    public boolean isUnderPressure() {
      return false;
    }
  }

  /** A request as a container hands it over, with its path already decoded. */
  private record Order(
      String method,
      String path,
      String contextPath,
      String rawPath,
      @Nullable String rawQuery,
      String host,
      String peer,
      long contentLength,
      InputStream body)
      implements Request {
    Order(String rawPath) {
      this(
          "POST",
          "/order",
          "",
          rawPath,
          null,
          "localhost",
          "::1",
          0,
          InputStream.nullInputStream());
    }

    @Override
    public List<String> headers(String name) {
      return List.of();
    }
  }
}
