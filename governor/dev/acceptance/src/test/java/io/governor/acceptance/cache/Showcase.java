package io.governor.acceptance.cache;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Pages of Spring MVC behind Spring Security, which say nothing of what they depend on. */
@RestController
@SpringBootApplication(proxyBeanMethods = false)
public class Showcase {
  private final AtomicInteger sales = new AtomicInteger();

  public static void main(String[] arguments) {
    SpringApplication.run(Showcase.class, arguments);
  }

  @Bean
  SecurityFilterChain security(HttpSecurity http) throws Exception {
    return http.authorizeHttpRequests(rules -> rules.anyRequest().permitAll())
        .headers(headers -> headers.cacheControl(control -> control.disable()))
        .build();
  }

  @GetMapping("/sale")
  String sale() {
    return "call " + sales.incrementAndGet();
  }

  @GetMapping("/language")
  String language(Locale locale) {
    return locale.getLanguage();
  }

  @GetMapping(path = "/item", produces = "text/html")
  String html() {
    return "<p>tea";
  }

  @GetMapping(path = "/item", produces = "application/json")
  String json() {
    return "[]";
  }

  @GetMapping("/address")
  String address(HttpServletRequest request, HttpServletResponse response) {
    response.setHeader("Vary", "X-Forwarded-For");
    return request.getRemoteAddr();
  }
}
