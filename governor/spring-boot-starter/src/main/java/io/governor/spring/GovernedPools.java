package io.governor.spring;

import com.zaxxer.hikari.HikariDataSource;
import io.governor.core.pool.Pool;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.PriorityOrdered;

/**
 * Governs the application's HikariCP pools. The only one, or else the primary one, is the database
 * {@code main}; any other goes by the name of its bean.
 */
final class GovernedPools implements BeanPostProcessor, PriorityOrdered {
  private final Map<String, BorrowInterceptor> byBean = new ConcurrentHashMap<>();
  private final Map<String, BorrowInterceptor> byDatabase = new TreeMap<>();

  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    // A bean that only returns another pool bean is not governed twice.
    if (!(bean instanceof HikariDataSource hikari) || BorrowInterceptor.targetOf(hikari) != null) {
      return bean;
    }
    var interceptor = new BorrowInterceptor(hikari);
    byBean.put(name, interceptor);
    return interceptor.newProxy();
  }

  /** Ahead of other post-processors, whose wrappers would hide that a bean is a pool. */
  @Override
  public int getOrder() {
    return HIGHEST_PRECEDENCE;
  }

  /**
   * Creates every pool now, since the conf may name it, and makes Spring close each one after the
   * given bean.
   */
  Map<String, DataSource> gatherFor(String user, ConfigurableListableBeanFactory beans) {
    beans.getBeansOfType(DataSource.class, /* includeNonSingletons= */ false, true);
    var pools = new TreeMap<String, DataSource>();
    byBean.forEach(
        (bean, interceptor) -> {
          String database = byBean.size() == 1 || isPrimary(bean, beans) ? "main" : bean;
          beans.registerDependentBean(bean, user);
          byDatabase.put(database, interceptor);
          pools.put(database, interceptor.hikari());
        });
    return pools;
  }

  void lendThrough(Map<String, Pool> pools) {
    pools.forEach(
        (database, pool) -> {
          BorrowInterceptor interceptor = byDatabase.get(database);
          if (interceptor != null) {
            interceptor.borrowFrom(pool);
          }
        });
  }

  private static boolean isPrimary(String bean, ConfigurableListableBeanFactory beans) {
    return beans.containsBeanDefinition(bean) && beans.getBeanDefinition(bean).isPrimary();
  }
}
