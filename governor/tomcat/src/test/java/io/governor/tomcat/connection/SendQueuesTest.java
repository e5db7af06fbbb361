package io.governor.tomcat.connection;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledOnOs(OS.LINUX)
class SendQueuesTest {
  @ParameterizedTest(name = "on an IPv4 socket: {0}")
  @ValueSource(booleans = {true, false})
  void whatWasWrittenIsWithTheClientOrInTheQueue(boolean ipv4) throws Exception {
    try (var port =
            ipv4
                ? ServerSocketChannel.open(StandardProtocolFamily.INET)
                : ServerSocketChannel.open();
        var client = SocketChannel.open(bind(port));
        var served = port.accept()) {
      served.configureBlocking(false);
      long written = 0;
      for (int more; (more = served.write(ByteBuffer.allocate(1 << 16))) > 0; ) {
        written += more;
      }
      var peer = (InetSocketAddress) served.getRemoteAddress();

      long held = new SendQueues().heldFor(port.socket().getLocalPort(), peer);

      // What has arrived may not be acknowledged yet.
      int arrived = client.socket().getInputStream().available();
      assertThat(held).isPositive().isBetween(written - arrived, written);
    }
  }

  private static InetSocketAddress bind(ServerSocketChannel port) throws IOException {
    port.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    return (InetSocketAddress) port.getLocalAddress();
  }
}
