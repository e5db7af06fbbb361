package io.governor.admin;

import io.governor.core.conf.Block;
import io.governor.core.conf.Origin;
import io.governor.core.conf.Setting;
import java.net.InetAddress;
import java.net.UnknownHostException;
import org.jspecify.annotations.Nullable;

/**
 * The {@code admin} block.
 *
 * @param port 0 for any free one; below 0 if it is left out, or off
 * @param token what a caller must send; null only on a loopback address
 */
public record AdminSettings(int port, InetAddress address, @Nullable String token, Origin origin) {
  private static final int LEFT_OUT = -1;
  private static final int OFF = -2;
  private static final int DEFAULT_PORT = 9090;

  public static AdminSettings read(Setting setting) {
    Block block = setting.block("port", "address", "token");
    int port = block.find("port").map(s -> s.is("off") ? OFF : s.count(0, 65_535)).orElse(LEFT_OUT);
    InetAddress address =
        block.find("address").map(AdminSettings::address).orElse(InetAddress.getLoopbackAddress());
    String token = block.find("token").map(AdminSettings::token).orElse(null);
    if (token == null && port != OFF && !address.isLoopbackAddress()) {
      throw block
          .require("address")
          .mistake("the status shows clients and accounts, so off loopback it needs admin.token");
    }
    Origin origin = block.find("port").map(Setting::origin).orElse(block.origin());
    return new AdminSettings(port, address, token, origin);
  }

  /** These settings for the launcher, which opens an admin port unless it is told not to. */
  public AdminSettings orDefaultPort() {
    return port == LEFT_OUT ? new AdminSettings(DEFAULT_PORT, address, token, origin) : this;
  }

  /** Whether there is a port to open. */
  public boolean isOpen() {
    return port >= 0;
  }

  /** Leaves the token out. */
  @Override
  public String toString() {
    return isOpen() ? address.getHostAddress() + " port " + port : "off";
  }

  private static InetAddress address(Setting setting) {
    try {
      return InetAddress.getByName(setting.text().strip());
    } catch (UnknownHostException e) {
      throw setting.mistake("\"" + setting.text() + "\" is not an address or a known host");
    }
  }

  private static String token(Setting setting) {
    String token = setting.text().strip();
    if (!token.matches("[ -~]+")) {
      throw setting.mistake("expected ASCII text that is not empty, since it is sent in a header");
    }
    return token;
  }
}
