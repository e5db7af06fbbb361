package io.governor.acceptance.anywhere.boot;

import io.governor.acceptance.anywhere.app.OwnFilter;
import io.governor.acceptance.anywhere.app.TricksServlet;
import io.governor.acceptance.probe.ProbeServlet;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.web.servlet.ServletRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.web.SecurityFilterChain;

/**
 * The site on Spring Boot, 3.5 or 4: the same servlets, behind Spring Security, with Spring MVC at
 * {@code /mvc}. Nothing here sets Governor up.
 */
@SpringBootApplication(proxyBeanMethods = false)
public class Store {
  public static void main(String[] arguments) {
    SpringApplication.run(Store.class, arguments);
  }

  @Bean
  ServletRegistrationBean<ProbeServlet> probe() {
    return new ServletRegistrationBean<>(new ProbeServlet(), "/");
  }

  @Bean
  ServletRegistrationBean<TricksServlet> tricks() {
    return new ServletRegistrationBean<>(new TricksServlet(), "/tricks/*");
  }

  @Bean
  OwnFilter own() {
    return new OwnFilter();
  }

  @Bean
  UserDetailsService users() {
    return name -> User.withUsername(name).password("{noop}tea").roles("member").build();
  }

  @Bean
  SecurityFilterChain security(HttpSecurity http) throws Exception {
    return http.authorizeHttpRequests(
            rules ->
                rules
                    .requestMatchers(request -> request.getRequestURI().contains("/members/"))
                    .authenticated()
                    .anyRequest()
                    .permitAll())
        .httpBasic(Customizer.withDefaults())
        .csrf(csrf -> csrf.ignoringRequestMatchers(r -> !r.getRequestURI().contains("/mvc/")))
        .build();
  }
}
