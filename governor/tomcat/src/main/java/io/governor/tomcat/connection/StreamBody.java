package io.governor.tomcat.connection;

import io.governor.core.client.Address;
import io.governor.tomcat.connection.Uploads.Claim;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.function.BooleanSupplier;
import org.apache.coyote.InputBuffer;
import org.apache.coyote.Request;
import org.apache.tomcat.util.net.ApplicationBufferHandler;

/**
 * An HTTP/2 request's body, held to the minimum rate and to its address's share of the {@link
 * Uploads}. Parked, it would stall the other streams of its connection, so it is judged at each
 * read that has to wait.
 */
final class StreamBody implements InputBuffer {
  private final Request request;
  private final InputBuffer stream;
  private final Address client;
  private final GovernedEndpoint endpoint;
  private final BooleanSupplier keepsOthersOut;
  private final DataRateBalance balance;
  private long received;

  StreamBody(
      Request request, Address client, GovernedEndpoint endpoint, BooleanSupplier keepsOthersOut) {
    this.keepsOthersOut = keepsOthersOut;
    this.request = request;
    this.client = client;
    this.endpoint = endpoint;
    stream = request.getInputBuffer();
    balance = new DataRateBalance(endpoint.layer().rules().body(), 0);
  }

  @Override
  public int doRead(ApplicationBufferHandler handler) throws IOException {
    if (stream.available() > 0 || request.isFinished()) {
      return counted(stream.doRead(handler));
    }
    ConnectionLayer layer = endpoint.layer();
    if (balance.isSpent() && (layer.rules().body().isExact() || isInTheWay())) {
      Violation.SLOW_BODY.report(client, layer.enforcement());
      throw Violation.slowBody();
    }
    Claim claim = layer.spares(client) ? Claim.SPARED : Claim.FLOWING;
    try (Uploads.Place place = endpoint.uploads().take(client, claim, layer.rules().uploads())) {
      if (place == null) {
        Violation.TOO_MANY_UPLOADS.report(client, layer.enforcement());
        throw new SocketTimeoutException("too many workers wait for this client's bodies");
      }
      long start = System.nanoTime();
      int read = counted(stream.doRead(handler));
      balance.note(received, System.nanoTime() - start);
      return read;
    }
  }

  @Override
  public int available() {
    return stream.available();
  }

  private boolean isInTheWay() {
    return endpoint.isOutOfThreads()
        || endpoint.uploads().areWanted()
        || keepsOthersOut.getAsBoolean();
  }

  private int counted(int read) {
    received += Math.max(0, read);
    return read;
  }
}
