package io.governor.shop;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.sql.SQLException;

/** A customer's orders. The shop has no login; one that has shows this to that customer alone. */
record CustomerPage(Accounts accounts, Pages pages) {
  void serve(HttpServletRequest request, HttpServletResponse response)
      throws IOException, SQLException, Rejection {
    var statement = accounts.statement(Route.number(request)).orElseThrow(Rejection::notFound);
    response.setHeader("Cache-Control", "no-store");
    pages.send(response, "customer", statement);
  }
}
