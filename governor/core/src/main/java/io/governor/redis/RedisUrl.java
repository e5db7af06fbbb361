package io.governor.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.governor.core.conf.ConfException;
import io.governor.core.conf.Setting;
import io.governor.redis.Endpoint.Login;
import io.governor.redis.Endpoint.Master;
import io.governor.redis.Endpoint.Topology;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;

/**
 * Reads {@code cluster.redis}. No error quotes the text, in which a misplaced character makes a
 * password look like any other part.
 */
final class RedisUrl {
  private static final int REDIS_PORT = 6379;
  private static final int SENTINEL_PORT = 26379;
  private static final int LAST_PORT = 65535;
  private static final int MOST_HOSTS = 32;
  private static final List<String> PARAMETERS =
      List.of("master", "sentinel-user", "sentinel-password");

  /** {@link java.net.URI} takes neither a list of hosts nor a name with an underscore. */
  private static final Pattern URL =
      Pattern.compile(
          "(?i)redis(?<tls>s)?(?:-sentinel|-cluster)?://"
              + "(?:(?:(?<user>[^:@/?#\\s]*):)?(?<password>[^@/?#\\s]*)@)?"
              + "(?<hosts>[^@/?#]+)(?:/(?<database>\\d{1,4})?)?(?:\\?(?<query>[^#\\s]*))?");

  private static final Pattern HOST =
      Pattern.compile("(?<name>\\[[\\p{XDigit}:.]+]|[\\w.-]+)(?::(?<port>\\d{1,5}))?");

  private final Setting url;
  private final Topology topology;

  private RedisUrl(Setting url) {
    this.url = url;
    String scheme = url.text().split(":", 2)[0].toLowerCase(Locale.ROOT);
    topology =
        scheme.endsWith(Topology.SENTINEL.suffix)
            ? Topology.SENTINEL
            : scheme.endsWith(Topology.CLUSTER.suffix) ? Topology.CLUSTER : Topology.STANDALONE;
  }

  static Endpoint read(Setting url, Optional<Setting> trust) {
    return new RedisUrl(url).endpoint(trust);
  }

  private Endpoint endpoint(Optional<Setting> trust) {
    Matcher parts = URL.matcher(url.text().strip());
    if (!parts.matches()) {
      throw malformed();
    }
    boolean tls = parts.group("tls") != null;
    if (trust.isPresent() && !tls) {
      throw trust
          .get()
          .mistake("has no meaning unless the URL starts with rediss" + topology.suffix + "://");
    }
    if (parts.group("query") != null && topology != Topology.SENTINEL) {
      throw url.mistake("only a redis-sentinel:// URL has a ?; percent-encode one in a password");
    }
    return new Endpoint(
        topology,
        hosts(parts.group("hosts")),
        parts.group("database") == null ? 0 : Integer.parseInt(parts.group("database")),
        new Login(decode(parts.group("user")), decode(parts.group("password"))),
        topology == Topology.SENTINEL ? master(parts.group("query")) : null,
        tls ? Tls.read(trust) : null);
  }

  private List<HostAndPort> hosts(String list) {
    var hosts = new ArrayList<HostAndPort>();
    for (String text : list.split(",", -1)) {
      HostAndPort host = host(text.strip().toLowerCase(Locale.ROOT));
      if (hosts.contains(host)) {
        throw url.mistake("host number " + (hosts.size() + 1) + " is listed twice");
      }
      if (hosts.size() == MOST_HOSTS) {
        throw url.mistake("expected at most " + MOST_HOSTS + " hosts");
      }
      hosts.add(host);
    }
    if (hosts.size() > 1 && topology == Topology.STANDALONE) {
      throw url.mistake("several hosts need redis-sentinel:// or redis-cluster://");
    }
    return List.copyOf(hosts);
  }

  private HostAndPort host(String text) {
    Matcher host = HOST.matcher(text);
    if (!host.matches()) {
      throw malformed();
    }
    int usualPort = topology == Topology.SENTINEL ? SENTINEL_PORT : REDIS_PORT;
    int port = host.group("port") == null ? usualPort : Integer.parseInt(host.group("port"));
    if (port < 1 || port > LAST_PORT) {
      throw url.mistake("a port is from 1 to " + LAST_PORT);
    }
    return new HostAndPort(host.group("name"), port);
  }

  private Master master(@Nullable String query) {
    if (query == null) {
      throw malformed();
    }
    var values = new HashMap<String, String>();
    for (String parameter : query.split("&", -1)) {
      String[] pair = parameter.split("=", 2);
      if (pair.length < 2
          || !PARAMETERS.contains(pair[0])
          || values.put(pair[0], pair[1]) != null) {
        throw url.mistake(
            "after the ?, expected master=, sentinel-user= and sentinel-password=, each once at"
                + " most; percent-encode any & in a password");
      }
    }
    String name = decode(values.get("master"));
    if (name == null) {
      throw malformed();
    }
    return new Master(
        name,
        new Login(decode(values.get("sentinel-user")), decode(values.get("sentinel-password"))));
  }

  /** A plus is itself in a URL's login, not a space as in a form. */
  private @Nullable String decode(@Nullable String raw) {
    try {
      return raw == null || raw.isEmpty()
          ? null
          : URLDecoder.decode(raw.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException quotesThePassword) {
      throw malformed();
    }
  }

  private ConfException malformed() {
    String place =
        switch (topology) {
          case STANDALONE -> "HOST[:PORT][/DATABASE]";
          case SENTINEL -> "HOST[:PORT],...[/DATABASE]?master=NAME";
          case CLUSTER -> "HOST[:PORT],...[/DATABASE]";
        };
    return url.mistake(
        ("expected redis%1$s://[[USER]:PASSWORD@]%2$s, or rediss%1$s:// for TLS;"
                + " percent-encode any / ? # @ %% or space in a password")
            .formatted(topology.suffix, place));
  }
}
