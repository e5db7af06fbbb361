package io.governor.redis;

import static io.governor.core.gate.SpentRecord.Outcome.ACCEPTED;
import static io.governor.core.gate.SpentRecord.Outcome.SPENT;
import static io.governor.core.limit.Limits.admitted;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.core.gate.SpentRecord;
import io.governor.redis.ManualCluster.ClusterNode;
import io.governor.testing.Redis;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Format 1, written here byte by byte as version 0.1.0 left it, still counts. */
class StoredFormatTest {
  /** The first 120 bits of the SHA-256 hash of "ana". */
  private static final String ANA = "JNS5b1jabUqFEjE7vQKi";

  @AutoClose private final Redis server = Redis.create();
  @AutoClose private final ManualCluster cluster = new ManualCluster(server);
  private final double now = cluster.now().toEpochMilli() * 1000.0;

  @ParameterizedTest
  @ValueSource(strings = {"token-bucket", "fixed-window"})
  void aBalanceCounts(String algorithm) {
    store("balance:api:" + ANA, "", now, 7);
    assertThat(admitted(start().limit("rate = \"9/h\", algorithm = " + algorithm), "ana", 9))
        .isEqualTo(2);
  }

  @Test
  void aSlidingLogCounts() {
    store("log:api:" + ANA, "", 7, now - 2000, 3, now - 1000, 4);
    assertThat(admitted(start().limit("rate = \"9/h\", algorithm = sliding-log"), "ana", 9))
        .isEqualTo(2);
  }

  @Test
  void aSpentPassStaysSpentAndAnUnspentOneStaysGood() {
    store("spent:" + ANA, "", 1, now + 60e6);
    SpentRecord passes = start().cluster.spentRecord();
    Instant issued = cluster.now().minusSeconds(5);
    assertThat(passes.spend("ana", 1, issued, issued.plusSeconds(60))).isEqualTo(SPENT);
    assertThat(passes.spend("mira", 1, issued, issued.plusSeconds(60))).isEqualTo(ACCEPTED);
  }

  /** Starts a node on a Redis that has been in use for an hour. */
  private ClusterNode start() {
    String run = cluster.redis().info("server").replaceAll("(?s).*run_id:(\\w+).*", "$1");
    store("epoch", run + "\0", now - 3600e6, now - 3600e6, 0, now, 0);
    return cluster.start(1);
  }

  private void store(String key, String ending, double... numbers) {
    var value = ByteBuffer.allocate(numbers.length * 8 + ending.length()).order(LITTLE_ENDIAN);
    Arrays.stream(numbers).forEach(value::putDouble);
    value.put(ending.getBytes(US_ASCII));
    cluster.redis().set(("governor:1:" + key).getBytes(US_ASCII), value.array());
  }
}
