package io.governor.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.governor.core.http.Resources;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Connection;
import redis.clients.jedis.Protocol.Command;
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

  byte[] run(Connection redis, List<byte[]> keys, List<byte[]> arguments) {
    byte[] known = digest;
    try {
      return evaluate(redis, known == null ? load(redis) : known, keys, arguments);
    } catch (JedisNoScriptException forgotten) {
      return evaluate(redis, load(redis), keys, arguments);
    }
  }

  private static byte[] evaluate(
      Connection redis, byte[] digest, List<byte[]> keys, List<byte[]> arguments) {
    var command = new CommandArguments(Command.EVALSHA).add(digest).add(keys.size());
    keys.forEach(command::add);
    arguments.forEach(command::add);
    return (byte[]) redis.executeCommand(command);
  }

  private byte[] load(Connection redis) {
    byte[] loaded =
        (byte[]) redis.executeCommand(new CommandArguments(Command.SCRIPT).add("LOAD").add(source));
    digest = loaded;
    return loaded;
  }

  private static String part(String name) {
    return new String(Resources.read(Script.class, name + ".lua"), UTF_8);
  }
}
