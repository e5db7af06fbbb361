package io.governor.bench.boot;

import io.governor.bench.app.HikariPools;
import io.governor.bench.app.Queries;
import io.governor.bench.app.QueueServlet;
import io.governor.bench.app.ShopServlet;
import java.util.Properties;
import javax.sql.DataSource;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.web.servlet.ServletRegistrationBean;
import org.springframework.context.annotation.Bean;

/** The application on Spring Boot, with Boot's own pool. The starter is only on its class path. */
@SpringBootConfiguration(proxyBeanMethods = false)
@EnableAutoConfiguration(
    // By name, because Boot 3 has no such classes.
    excludeName = {
      "org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration",
      "org.springframework.boot.data.jpa.autoconfigure.DataJpaRepositoriesAutoConfiguration"
    })
public final class BootShop {
  public static void main(String[] arguments) {
    run(BootShop.class, arguments);
  }

  /** Starts an application on the database that the system properties name. */
  public static void run(Class<?> configuration, String[] arguments) {
    Properties pool = HikariPools.settings();
    var settings = new Properties();
    settings.put("spring.datasource.url", pool.get("jdbcUrl"));
    settings.put("spring.datasource.username", pool.get("username"));
    settings.put("spring.datasource.hikari.maximum-pool-size", pool.get("maximumPoolSize"));
    var application = new SpringApplication(configuration);
    application.setDefaultProperties(settings);
    application.run(arguments);
  }

  @Bean
  ServletRegistrationBean<ShopServlet> shop(DataSource bootsPool) {
    boolean hidden = Boolean.getBoolean(Queries.OWN_POOL);
    var queries = new Queries(hidden ? HikariPools.fromSystemProperties() : bootsPool);
    return new ServletRegistrationBean<>(new ShopServlet(queries), ShopServlet.paths());
  }

  @Bean
  ServletRegistrationBean<QueueServlet> enqueue() {
    return new ServletRegistrationBean<>(new QueueServlet(), "/enqueue");
  }
}
