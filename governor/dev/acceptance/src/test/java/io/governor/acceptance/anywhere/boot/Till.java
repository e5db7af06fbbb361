package io.governor.acceptance.anywhere.boot;

import com.zaxxer.hikari.HikariDataSource;
import io.governor.Governor;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.security.web.csrf.CsrfToken;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** The store's controller. It takes its pool by HikariCP's own type, as some applications do. */
@RestController
class Till {
  private final CompletableFuture<String> closingTime = new CompletableFuture<>();
  private final CompletableFuture<String> delivery = new CompletableFuture<>();
  private final JdbcTemplate jdbc;
  private final TransactionTemplate transactions;
  private final Governor governor;

  Till(HikariDataSource pool, TransactionTemplate transactions, Governor governor) {
    this.jdbc = new JdbcTemplate(pool);
    this.transactions = transactions;
    this.governor = governor;
    jdbc.execute("create table stock (items int)");
  }

  /** Keeps its connection until closing time. */
  @GetMapping("/stock")
  String stock() {
    return transactions.execute(
        transaction ->
            jdbc.queryForObject("select 'counted '", String.class)
                + closingTime.orTimeout(20, TimeUnit.SECONDS).join());
  }

  @GetMapping("/price")
  String price() {
    return jdbc.queryForObject("select '12'", String.class);
  }

  @GetMapping("/close")
  void close() {
    closingTime.complete("at closing time");
  }

  @GetMapping("/parcel")
  CompletableFuture<String> parcel() {
    return delivery;
  }

  @GetMapping("/deliver")
  void deliver() {
    delivery.complete("delivered");
  }

  @GetMapping("/token")
  String token(CsrfToken token) {
    return token.getToken();
  }

  @PostMapping("/buy")
  String buy() {
    return "bought";
  }

  @GetMapping("/thread")
  String thread() {
    return Thread.currentThread().toString();
  }

  @GetMapping("/spend")
  String spend() {
    return governor.limit("counted").tryAcquire("bean", 10).toString();
  }
}
