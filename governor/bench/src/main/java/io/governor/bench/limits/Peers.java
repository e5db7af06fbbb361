package io.governor.bench.limits;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.alibaba.csp.sentinel.EntryType;
import com.alibaba.csp.sentinel.SphU;
import com.alibaba.csp.sentinel.slots.block.BlockException;
import com.alibaba.csp.sentinel.slots.block.flow.param.ParamFlowRule;
import com.alibaba.csp.sentinel.slots.block.flow.param.ParamFlowRuleManager;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.github.bucket4j.Bandwidth;
import io.github.bucket4j.Bucket;
import io.github.bucket4j.BucketConfiguration;
import io.github.bucket4j.distributed.ExpirationAfterWriteStrategy;
import io.github.bucket4j.distributed.proxy.RemoteBucketBuilder;
import io.github.bucket4j.distributed.proxy.optimization.Optimizations;
import io.github.bucket4j.redis.jedis.Bucket4jJedis;
import io.github.resilience4j.bulkhead.Bulkhead;
import io.github.resilience4j.bulkhead.BulkheadConfig;
import io.github.resilience4j.ratelimiter.RateLimiter;
import io.github.resilience4j.ratelimiter.RateLimiterConfig;
import jakarta.servlet.FilterConfig;
import jakarta.servlet.ServletContext;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import org.apache.catalina.util.FastRateLimiter;
import redis.clients.jedis.ConnectionPoolConfig;
import redis.clients.jedis.RedisClient;

/** The other limiters. */
final class Peers {
  private static final Duration HOUR = Duration.ofHours(1);

  /** Bounded, as Governor's table is, but with room for every key of a run. */
  private static final int MOST_BUCKETS = 20_000_000;

  private static final int CONNECTIONS = 64;

  private Peers() {}

  static Decider bucket4j(Terms terms) {
    Bandwidth limit = bandwidth(terms);
    if (!terms.keyed()) {
      Bucket bucket = Bucket.builder().addLimit(limit).build();
      return new Decider(key -> bucket.tryConsume(1));
    }
    LoadingCache<String, Bucket> buckets =
        Caffeine.newBuilder()
            .maximumSize(MOST_BUCKETS)
            .build(key -> Bucket.builder().addLimit(limit).build());
    return new Decider(key -> buckets.get(key).tryConsume(1));
  }

  static Decider bucket4jOnRedis(Terms terms, boolean batching) {
    var pool = new ConnectionPoolConfig();
    pool.setMaxTotal(CONNECTIONS);
    pool.setMaxIdle(CONNECTIONS);
    URI url = URI.create(terms.redis());
    RedisClient redis =
        RedisClient.builder().hostAndPort(url.getHost(), url.getPort()).poolConfig(pool).build();
    RemoteBucketBuilder<byte[]> proxies =
        Bucket4jJedis.casBasedBuilder(redis)
            .expirationAfterWrite(ExpirationAfterWriteStrategy.fixedTimeToLive(HOUR))
            .build()
            .builder();
    RemoteBucketBuilder<byte[]> tuned =
        batching ? proxies.withOptimization(Optimizations.batching()) : proxies;
    var configuration = BucketConfiguration.builder().addLimit(bandwidth(terms)).build();
    // Only callers of one proxy are batched, so each key keeps its own.
    LoadingCache<String, Bucket> buckets =
        Caffeine.newBuilder().build(key -> tuned.build(key.getBytes(UTF_8), () -> configuration));
    return new Decider(key -> buckets.get(key).tryConsume(1), redis::close);
  }

  /** It remembers 200,000 keys at most. */
  static Decider sentinel(Terms terms) {
    var rule = new ParamFlowRule("api").setParamIdx(0).setCount(terms.allowed());
    ParamFlowRuleManager.loadRules(List.of(rule.setDurationInSec(HOUR.toSeconds())));
    return new Decider(
        key -> {
          try {
            SphU.entry("api", EntryType.OUT, 1, key).exit(1, key);
            return true;
          } catch (BlockException refused) {
            return false;
          }
        });
  }

  static Decider tomcat(Terms terms) {
    var limiter = new FastRateLimiter();
    limiter.setDuration((int) HOUR.toSeconds());
    limiter.setRequests(terms.allowed());
    // It asks its filter's context for an executor, and makes its own if there is none.
    limiter.setFilterConfig(
        (FilterConfig)
            Proxy.newProxyInstance(
                Peers.class.getClassLoader(),
                new Class<?>[] {FilterConfig.class, ServletContext.class},
                (self, method, arguments) ->
                    method.getName().equals("getServletContext") ? self : null));
    return new Decider(key -> limiter.increment(key) <= limiter.getRequests(), limiter::destroy);
  }

  /** Its burst is always one second of its rate. */
  static Decider guava(Terms terms) {
    var limiter = com.google.common.util.concurrent.RateLimiter.create(terms.allowed());
    return new Decider(key -> limiter.tryAcquire());
  }

  static Decider resilience4j(Terms terms) {
    RateLimiterConfig config =
        RateLimiterConfig.custom()
            .limitForPeriod(terms.allowed())
            .limitRefreshPeriod(HOUR)
            .timeoutDuration(Duration.ZERO)
            .build();
    RateLimiter limiter = RateLimiter.of("api", config);
    return new Decider(key -> limiter.acquirePermission());
  }

  static Decider resilience4jBulkhead(int permits) {
    var bulkhead = Bulkhead.of("api", BulkheadConfig.custom().maxConcurrentCalls(permits).build());
    return new Decider(
        key -> {
          boolean admitted = bulkhead.tryAcquirePermission();
          if (admitted) {
            bulkhead.onComplete();
          }
          return admitted;
        });
  }

  private static Bandwidth bandwidth(Terms terms) {
    return Bandwidth.builder().capacity(terms.allowed()).refillGreedy(1, HOUR).build();
  }
}
