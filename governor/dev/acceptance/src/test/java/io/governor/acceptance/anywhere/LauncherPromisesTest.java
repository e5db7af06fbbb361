package io.governor.acceptance.anywhere;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.acceptance.Webapp;
import io.governor.filter.AccountFilter;
import io.governor.filter.GovernorFilter;
import io.governor.testing.Project;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The site under the launcher, with the filter's jar left in its {@code WEB-INF/lib}. */
class LauncherPromisesTest extends Promises {
  @Override
  void start() {
    Apps.site().library(Project.filterJar()).writeFolder(site.folder.path().resolve("app"));
    Apps.with(
            Webapp.filter("front", GovernorFilter.class.getName()),
            Webapp.filter("rear", AccountFilter.class.getName()))
        .library(Project.filterJar())
        .file("WEB-INF/governor.conf", "routes = [{ match = \"/*\", switched-off = true }]")
        .writeFolder(site.folder.path().resolve("by-hand"));
    Path conf =
        site.writeConf(
            "governor.conf",
            """
            server { port = %d, address = "127.0.0.1" }
            server { access-log = refusals.log, access-log-format = "%%{governor.refusal}r" }
            apps = [{ path = "/app", war = app }, { path = "/by-hand", war = by-hand, own-conf = ignore }]
            routes += { match = "/by-hand/*", limits = [twice] }
            %s
            """
                .formatted(site.http.port(), Rules.DATABASE));
    site.launch(
        Site.THIS_JDK, List.of("-jar", Project.launcherJar().toString(), "run", conf.toString()));
  }

  @Override
  public boolean blocksToWait() {
    return false;
  }

  @Test
  void bundledFilterThatIsDeclaredByHandStandsDownAndSaysSo() {
    String path = "/by-hand/page?who=by-hand";

    assertThat(List.of(site.http.status(path), site.http.status(path), site.http.status(path)))
        .containsExactly(200, 200, 429);
    assertThat(site.process().output()).containsPattern("stands down.*WEB-INF/governor.conf");
  }
}
