package io.governor.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.governor.core.http.Resources;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisNoScriptException;

/** The Lua script that answers a batch of calls. */
final class Script {
  private final byte[] source;
  private volatile byte @Nullable [] digest;

  Script() {
    this(part("clock"));
  }

  /** With other Lua in place of {@code clock.lua}. */
  Script(String clock) {
    String parts =
        Stream.of("batch", "nodes", "balances", "logs", "permits", "spent", "bans")
            .map(Script::part)
            .collect(joining("\n"));
    source = (clock + "\n" + parts + "\nreturn answerAll()").getBytes(UTF_8);
  }

  byte[] run(Jedis redis, List<byte[]> keys, List<byte[]> arguments) {
    byte[] known = digest;
    try {
      return (byte[]) redis.evalsha(known == null ? load(redis) : known, keys, arguments);
    } catch (JedisNoScriptException forgotten) {
      return (byte[]) redis.evalsha(load(redis), keys, arguments);
    }
  }

  private byte[] load(Jedis redis) {
    byte[] loaded = redis.scriptLoad(source);
    digest = loaded;
    return loaded;
  }

  private static String part(String name) {
    return new String(Resources.read(Script.class, name + ".lua"), UTF_8);
  }
}
