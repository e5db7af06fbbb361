package io.governor.core.pool;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.core.conf.ConfFile;
import io.governor.core.conf.Mode;
import io.governor.core.policy.Policies;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DatabaseRuleTest {
  @ParameterizedTest
  @CsvSource({
    "jdbc:h2:/data/app, '', ;DB_CLOSE_ON_EXIT=FALSE;WRITE_DELAY=0",
    "jdbc:h2:/data/app;write_delay=9, '', ;DB_CLOSE_ON_EXIT=FALSE",
    "jdbc:h2:file:~/auto_server;MODE=MySQL, '', ;DB_CLOSE_ON_EXIT=FALSE;WRITE_DELAY=0",
    "jdbc:h2:/data/app;db_close_on_exit=true, '', ''",
    "jdbc:h2:/data/app;AUTO_SERVER=TRUE, '', ''",
    "jdbc:h2:/data/app, hikari.dataSource.AUTO_SERVER = true, ''",
    "jdbc:h2:mem:app, '', ''",
    "jdbc:h2:tcp://localhost/app, '', ''",
    "jdbc:postgresql:app, '', ''"
  })
  void embeddedH2FileIsLeftOpenAtExitUnlessTheConfChooses(String url, String more, String added) {
    var conf = ConfFile.parse("url = \"" + url + "\"\n" + more);

    assertThat(DatabaseRule.read("main", conf, Mode.ENFORCE, null).connection().url())
        .isEqualTo(url + added);
  }

  @Test
  void sqliteFileLiesBesideTheConfButNeverHidesAnH2Database(@TempDir Path folder) {
    String conf = "databases.main.url = \"jdbc:sqlite:./shop.db?journal_mode=WAL\"";
    assertThat(Policies.in(folder, conf).databases().get("main").connection().url())
        .isEqualTo("jdbc:sqlite:" + folder + "/./shop.db?journal_mode=WAL");

    Policies.save(folder, "shop.mv.db", "");
    assertThat(Policies.mistakeIn(folder, conf)).contains("shop.mv.db", "url = \"jdbc:h2:shop;");

    Policies.save(folder, "shop.db", "");
    assertThat(Policies.in(folder, conf).databases()).containsKey("main");
  }
}
