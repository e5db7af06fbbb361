package io.governor.bench.jpa;

import io.governor.bench.app.Queries;
import io.governor.bench.app.ShopServlet;
import io.governor.bench.boot.BootShop;
import javax.sql.DataSource;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.web.servlet.ServletRegistrationBean;
import org.springframework.context.annotation.Bean;

/**
 * A Spring Boot application as most are written: Spring MVC, Spring Data JPA and their defaults.
 */
@SpringBootApplication(proxyBeanMethods = false)
public final class JpaShop {
  public static void main(String[] arguments) {
    BootShop.run(JpaShop.class, arguments);
  }

  @Bean
  ServletRegistrationBean<ShopServlet> control(DataSource pool) {
    return new ServletRegistrationBean<>(new ShopServlet(new Queries(pool)), "/control");
  }
}
