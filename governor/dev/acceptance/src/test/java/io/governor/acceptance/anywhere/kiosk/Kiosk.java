package io.governor.acceptance.anywhere.kiosk;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** A Spring Boot application with Spring MVC and nothing else. */
@SpringBootApplication(proxyBeanMethods = false)
@RestController
public class Kiosk {
  public static void main(String[] arguments) {
    SpringApplication.run(Kiosk.class, arguments);
  }

  @GetMapping("/paper")
  String paper() {
    return "today's";
  }
}
