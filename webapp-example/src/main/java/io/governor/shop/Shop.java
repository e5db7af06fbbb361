package io.governor.shop;

import io.governor.Governor;
import io.governor.queue.DurableQueue;
import io.governor.queue.Subscription;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import jakarta.servlet.annotation.WebListener;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import javax.sql.DataSource;

/** Puts the shop together. Only queues and pressure come from Governor's API; the rest is conf. */
@WebListener
public final class Shop implements ServletContextListener {
  private final List<Subscription> subscriptions = new ArrayList<>();

  @Override
  public void contextInitialized(ServletContextEvent event) {
    ServletContext context = event.getServletContext();
    var governor = (Governor) context.getAttribute(Governor.class.getName());
    if (governor == null) {
      throw new IllegalStateException("the shop runs behind Governor: see conf/governor.conf");
    }
    Settings settings = Settings.read(context);
    var database = new Database(dataSource(), new Schema(settings));
    var pages = new Pages(context.getContextPath());
    var standIn = new StandInVendor(System::nanoTime);
    DurableQueue orders = governor.queue("orders");
    DurableQueue texts = governor.queue("texts");
    var confirmations = new Confirmations(database, texts, settings.confirms());
    var processor = new OrderProcessor(database);

    subscriptions.add(orders.consume(new QueuedOrderHandler(processor, confirmations)));
    subscriptions.add(
        texts.consume(settings.vendor() == null ? standIn : new HttpVendor(settings.vendor())));
    if (settings.confirms()) {
      subscriptions.add(Sweeper.start(confirmations));
    }

    var front =
        new Storefront(
            new Catalogue(database), pages, settings.customers(), governor::underPressure);
    var accounts = new Accounts(database);
    var orderPage = new OrderPage(processor, accounts, orders, pages);
    var checkout = new Checkout(processor, orders, confirmations, orderPage);
    var report = new Report(database, pages, orders, texts, standIn);
    Map.of(
            "", new Route("GET", front::home, pages),
            "/items/*", new Route("GET", front::item, pages),
            "/reviews/*", new Route("GET", front::reviews, pages),
            "/checkout", new Route("POST", checkout::direct, pages),
            "/checkout/queued", new Route("POST", checkout::queued, pages),
            "/orders/*", new Route("GET", orderPage::serve, pages),
            "/customers/*", new Route("GET", new CustomerPage(accounts, pages)::serve, pages),
            "/report", new Route("GET", report::serve, pages),
            "/missing", Route.missing(pages))
        .forEach((path, route) -> context.addServlet("shop" + path, route).addMapping(path));
  }

  @Override
  public void contextDestroyed(ServletContextEvent event) {
    subscriptions.forEach(Subscription::close);
  }

  @SuppressWarnings("BanJNDI") // The name is fixed, and is looked up in this application alone.
  private static DataSource dataSource() {
    try {
      return InitialContext.doLookup("java:comp/env/jdbc/main");
    } catch (NamingException e) {
      throw new IllegalStateException("the shop needs a database at jdbc/main", e);
    }
  }
}
