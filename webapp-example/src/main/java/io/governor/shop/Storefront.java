package io.governor.shop;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** The pages that are the same for every visitor. They set no cookie, so they can be cached. */
record Storefront(Catalogue catalogue, Pages pages, int customers, BooleanSupplier underPressure) {
  void home(HttpServletRequest request, HttpServletResponse response)
      throws IOException, SQLException {
    boolean busy = underPressure.getAsBoolean();
    List<?> bestSellers = busy ? List.of() : catalogue.bestSellers();
    pages.send(
        response,
        "home",
        Map.of(
            "items",
            catalogue.items(),
            "best",
            bestSellers,
            "anyBest",
            !bestSellers.isEmpty(),
            "busy",
            busy));
  }

  void item(HttpServletRequest request, HttpServletResponse response)
      throws IOException, SQLException, Rejection {
    Map<String, ?> item = catalogue.find(Route.number(request)).orElseThrow(Rejection::notFound);
    pages.send(response, "item", Map.of("item", item, "customers", customers));
  }

  void reviews(HttpServletRequest request, HttpServletResponse response)
      throws IOException, SQLException, Rejection {
    pages.send(response, "reviews", Map.of("reviews", catalogue.reviews(Route.number(request))));
  }
}
