package io.governor.acceptance.connector;

import io.governor.acceptance.RunningServer;
import io.governor.acceptance.Webapp;
import io.governor.acceptance.hosting.ConnectionsTest;
import io.governor.acceptance.hosting.ParkingTest;
import io.governor.testing.Certificate;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

/** What the launcher's tests pin of Tomcat 11's internals holds for the older lines too. */
@Tag("matrix")
class OlderLinesTest {
  abstract static class Parking extends ParkingTest {
    private final String version;

    Parking(String version) {
      this.version = version;
    }

    @Override
    protected RunningServer serve(Webapp app, String conf, String users, Certificate certificate) {
      return new RunningTomcat(version, app, conf, users, certificate);
    }
  }

  abstract static class Connections extends ConnectionsTest {
    private final String version;

    Connections(String version) {
      this.version = version;
    }

    @Override
    protected RunningServer serve(Webapp app, String conf) {
      return new RunningTomcat(version, app, conf, "<tomcat-users/>", null);
    }
  }

  @Nested
  class ParkingOnTomcat9 extends Parking {
    ParkingOnTomcat9() {
      super("9.0.117");
    }
  }

  @Nested
  class ConnectionsOnTomcat9 extends Connections {
    ConnectionsOnTomcat9() {
      super("9.0.117");
    }
  }

  @Nested
  class ParkingOnTheOldestTomcat10 extends Parking {
    ParkingOnTheOldestTomcat10() {
      super("10.1.16");
    }
  }

  @Nested
  class ConnectionsOnTheOldestTomcat10 extends Connections {
    ConnectionsOnTheOldestTomcat10() {
      super("10.1.16");
    }
  }
}
