package io.governor.bench.peers;

import com.alibaba.csp.sentinel.Entry;
import com.alibaba.csp.sentinel.SphU;
import com.alibaba.csp.sentinel.slots.block.BlockException;
import com.alibaba.csp.sentinel.slots.block.RuleConstant;
import com.alibaba.csp.sentinel.slots.block.flow.FlowRule;
import com.alibaba.csp.sentinel.slots.block.flow.FlowRuleManager;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.netflix.concurrency.limits.Limit;
import com.netflix.concurrency.limits.limiter.SimpleLimiter;
import io.github.bucket4j.Bucket;
import io.github.resilience4j.bulkhead.Bulkhead;
import io.github.resilience4j.bulkhead.BulkheadConfig;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** A peer's way to admit a request, each set up as its own documentation shows. */
@FunctionalInterface
interface Guard {
  Runnable NOTHING_TO_GIVE_BACK = () -> {};

  /** What to run when the request is over, or null to refuse it. */
  @Nullable Runnable enter(HttpServletRequest request);

  /** Refuses in the cheapest way there is: 429, which keeps the connection, and no body. */
  default Filter asFilter() {
    return (request, response, chain) -> {
      Runnable leave = enter((HttpServletRequest) request);
      if (leave == null) {
        ((HttpServletResponse) response).setStatus(429);
        return;
      }
      try {
        chain.doFilter(request, response);
      } finally {
        leave.run();
      }
    };
  }

  static Guard semaphore(int permits) {
    var semaphore = new Semaphore(permits);
    return request -> semaphore.tryAcquire() ? semaphore::release : null;
  }

  static Guard resilience4j(int permits, Duration wait) {
    Bulkhead bulkhead =
        Bulkhead.of(
            "shop",
            BulkheadConfig.custom().maxConcurrentCalls(permits).maxWaitDuration(wait).build());
    return request -> bulkhead.tryAcquirePermission() ? bulkhead::onComplete : null;
  }

  static Guard sentinel(int threads) {
    FlowRuleManager.loadRules(
        List.of(new FlowRule("shop").setGrade(RuleConstant.FLOW_GRADE_THREAD).setCount(threads)));
    return request -> {
      try {
        Entry entry = SphU.entry("shop");
        return entry::exit;
      } catch (BlockException refused) {
        return null;
      }
    };
  }

  static Guard netflix(Limit limit) {
    SimpleLimiter<Void> limiter = SimpleLimiter.newBuilder().limit(limit).build();
    return request -> limiter.acquire(null).<Runnable>map(held -> held::onSuccess).orElse(null);
  }

  /** A bucket for each account. */
  static Guard bucket4j(int tokens, Duration period) {
    LoadingCache<String, Bucket> buckets =
        Caffeine.newBuilder()
            .maximumSize(100_000)
            .build(
                account ->
                    Bucket.builder()
                        .addLimit(limit -> limit.capacity(tokens).refillGreedy(tokens, period))
                        .build());
    return request ->
        buckets.get(String.valueOf(request.getHeader("X-User"))).tryConsume(1)
            ? NOTHING_TO_GIVE_BACK
            : null;
  }

  /** What an operator who knew the scenarios in advance might put together. */
  static Guard byHand(int pool) {
    int forReports = Math.max(1, pool / 10);
    Guard accounts = bucket4j(50, Duration.ofSeconds(1));
    Guard reports = resilience4j(forReports, Duration.ZERO);
    Guard orders = resilience4j(Math.max(1, pool - forReports), Duration.ZERO);
    return request ->
        accounts.enter(request) == null
            ? null
            : switch (request.getServletPath()) {
              case "/report" -> reports.enter(request);
              case "/order", "/checkout" -> orders.enter(request);
              default -> NOTHING_TO_GIVE_BACK;
            };
  }
}
