package io.governor.acceptance.hosting;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.acceptance.Launcher;
import io.governor.acceptance.Webapp;
import io.governor.acceptance.hosting.apps.Portal;
import io.governor.filter.AccountFilter;
import io.governor.testing.Project;
import java.net.CookieManager;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.ArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Ways to log in that the launcher must take special care of. */
class LoginsTest {
  private static final String FORM_LOGIN =
      """
      <security-constraint>
        <web-resource-collection><web-resource-name>buy</web-resource-name><url-pattern>/buy</url-pattern></web-resource-collection>
        <auth-constraint><role-name>member</role-name></auth-constraint>
      </security-constraint>
      <login-config>
        <auth-method>FORM</auth-method>
        <form-login-config><form-login-page>/login</form-login-page><form-error-page>/wrong</form-error-page></form-login-config>
      </login-config>
      <security-role><role-name>member</role-name></security-role>
      """;

  private static Launcher server;

  @BeforeAll
  static void start() {
    String filters =
        Stream.of(Portal.Login.class, AccountFilter.class, Portal.Pages.class)
            .map(filter -> Webapp.filter(filter.getSimpleName(), filter.getName()))
            .collect(joining());
    server =
        new Launcher()
            .app("/form", Webapp.probe().members("mira").declaring(FORM_LOGIN))
            .app("/plain", new Webapp().classes(Portal.class).declaring(filters))
            .app(
                "/bundled",
                new Webapp().classes(Portal.class).declaring(filters).library(Project.filterJar()))
            .start(
                """
                limits.each { key = [account, path], rate = "2/h" }
                limits.guesses { key = "form:j_username", rate = "2/h", count.status = 200 }
                routes = [{ match = "/{app}/page", limits = [each] }]
                routes += { match = "POST /form/j_security_check", limits = [guesses] }
                """);
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @ParameterizedTest
  @EnumSource
  void wrongPasswordsAtTheContainersFormAreLimited(HttpClient.Version version) throws Exception {
    var browser =
        HttpClient.newBuilder().version(version).cookieHandler(new CookieManager()).build();
    browser.send(to("/form/buy").build(), BodyHandlers.discarding());
    var statuses = new ArrayList<Integer>();
    for (int i = 0; i < 3; i++) {
      var guess =
          to("/form/j_security_check")
              .header("Content-Type", "application/x-www-form-urlencoded")
              .POST(HttpRequest.BodyPublishers.ofString("j_password=1&j_username=" + version));
      statuses.add(browser.send(guess.build(), BodyHandlers.discarding()).statusCode());
    }

    assertThat(statuses).containsExactly(200, 200, 429);
  }

  @ParameterizedTest
  @EnumSource
  void whatWasPostedBeforeAFormLoginArrivesAfterIt(HttpClient.Version version) throws Exception {
    var browser =
        HttpClient.newBuilder()
            .version(version)
            .cookieHandler(new CookieManager())
            .followRedirects(HttpClient.Redirect.NORMAL)
            .build();
    browser.send(to("/form/").build(), BodyHandlers.discarding());
    browser.send(post("/form/buy", "item=7"), BodyHandlers.discarding());

    var bought =
        browser.send(
            post("/form/j_security_check", "j_username=mira&j_password=tea"),
            BodyHandlers.ofString());

    assertThat(bought.version()).isEqualTo(version);
    assertThat(bought.body().lines()).contains("user=mira", "body=item=7");
  }

  @Test
  void declaredAccountFilterIsTheLaunchersWithOrWithoutTheBundledJar() {
    for (String app : new String[] {"/plain", "/bundled"}) {
      assertThat(
              Stream.of("ana", "ana", "ana", "bo")
                  .map(user -> server.http().status(app + "/page?" + user)))
          .containsExactly(200, 200, 429, 200);
    }
  }

  private static HttpRequest.Builder to(String path) {
    return HttpRequest.newBuilder(server.http().uri(path));
  }

  private static HttpRequest post(String path, String form) {
    return to(path)
        .header("Content-Type", "application/x-www-form-urlencoded")
        .POST(BodyPublishers.ofString(form))
        .build();
  }
}
