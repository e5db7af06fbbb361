package io.governor.acceptance.hosting.apps;

import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.web.servlet.support.SpringBootServletInitializer;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** A Spring Boot application as its WAR starts it. */
@SpringBootApplication(proxyBeanMethods = false)
@RestController
public class BootApp extends SpringBootServletInitializer {
  @GetMapping("/hello")
  public String hello() {
    return "Hello from Spring Boot";
  }
}
