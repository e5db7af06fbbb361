package io.governor.spring;

import com.zaxxer.hikari.HikariDataSource;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.jdbc.metadata.DataSourcePoolMetadataProvider;
import org.springframework.boot.jdbc.metadata.HikariDataSourcePoolMetadata;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;

/**
 * Keeps Boot's {@code jdbc.connections} meters working. Boot's own provider reads a private field
 * of the pool, which is empty in a proxy; it is asked second because it is registered second.
 */
@AutoConfiguration(
    beforeName = {
      "org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration",
      "org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration"
    })
@ConditionalOnClass({DataSourcePoolMetadataProvider.class, HikariDataSource.class})
@Conditional(Enabled.class)
public final class PoolMetadataAutoConfiguration {
  @Bean
  DataSourcePoolMetadataProvider governorPoolMetadata() {
    return source -> {
      HikariDataSource hikari = BorrowInterceptor.targetOf(source);
      return hikari == null ? null : new HikariDataSourcePoolMetadata(hikari);
    };
  }
}
