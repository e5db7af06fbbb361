package io.governor.spring;

import com.zaxxer.hikari.HikariDataSource;
import java.lang.reflect.Method;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.ProxyFactory;

/**
 * Sends the {@code getConnection} calls of one pool through Governor. Until Governor has started,
 * as when a schema is migrated, they go straight to the pool. Thread-safe.
 */
final class BorrowInterceptor implements MethodInterceptor {
  private final HikariDataSource hikari;
  private volatile DataSource lender;

  BorrowInterceptor(HikariDataSource hikari) {
    this.hikari = hikari;
    lender = hikari;
  }

  /** The pool behind a proxy that {@link #newProxy} made; null for any other data source. */
  static @Nullable HikariDataSource targetOf(DataSource source) {
    if (!(source instanceof Advised proxy)) {
      return null;
    }
    return Stream.of(proxy.getAdvisors())
        .flatMap(
            advisor ->
                advisor.getAdvice() instanceof BorrowInterceptor d
                    ? Stream.of(d.hikari)
                    : Stream.empty())
        .findFirst()
        .orElse(null);
  }

  /** It is a {@code HikariDataSource} too, for code that injects the pool by that type. */
  Object newProxy() {
    var factory = new ProxyFactory(hikari);
    factory.setProxyTargetClass(true);
    factory.addAdvice(this);
    return factory.getProxy();
  }

  HikariDataSource hikari() {
    return hikari;
  }

  void borrowFrom(DataSource governed) {
    lender = governed;
  }

  @Override
  public @Nullable Object invoke(MethodInvocation call) throws Throwable {
    Method method = call.getMethod();
    boolean borrows = method.getName().equals("getConnection") && method.getParameterCount() == 0;
    return borrows ? lender.getConnection() : call.proceed();
  }
}
