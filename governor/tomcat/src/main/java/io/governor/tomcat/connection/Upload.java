package io.governor.tomcat.connection;

import io.governor.core.admission.Enforcement;
import io.governor.core.admission.Pause;
import io.governor.core.client.Address;
import io.governor.core.http.Refusal;
import io.governor.core.http.Reply;
import io.governor.core.http.Request;
import io.governor.core.http.Step;
import io.governor.tomcat.connection.Uploads.Claim;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP/1.1 request with a body, on its way to admission. It goes on at once if the body has come
 * or there is a place for it among the {@link Uploads}. Otherwise it is parked until one of these
 * is so.
 */
final class Upload {
  private static final long FIRST_PAUSE_NANOS = 2_000_000;
  private static final long LONGEST_PAUSE_NANOS = 250_000_000;
  private static final long PATIENCE_NANOS = 30_000_000_000L;

  private final org.apache.coyote.Request request;
  private final GovernedSocket socket;
  private final Exchange exchange;
  private final GovernedEndpoint endpoint;
  private long waitedNanos;

  Upload(org.apache.coyote.Request request, Exchange exchange, GovernedEndpoint endpoint) {
    this.request = request;
    this.exchange = exchange;
    this.endpoint = endpoint;
    socket = SocketNotes.socketOf(request);
  }

  /** Says what to do next. After a wait, ask again. */
  Step advance(Request view, boolean mayWait) {
    exchange.stopAwaitingBody();
    ArrivedBody body;
    try {
      body = ArrivedBody.gather(request, socket);
    } catch (IOException cutShort) {
      return new Step.Answer(new Reply(400, List.of(), new byte[0]));
    }
    if (body.isWhole()) {
      return Step.PROCEED;
    }
    ConnectionLayer layer = endpoint.layer();
    Enforcement enforcement = layer.enforcement();
    Address client = enforcement.policy().clients().identify(view).address();
    boolean trickles = !body.fillsBuffer() && !request.hasExpectation();
    // A slow body that has waited long may take any place. It loses that if another upload needs
    // it.
    Claim claim =
        layer.spares(client)
            ? Claim.SPARED
            : trickles && waitedNanos < PATIENCE_NANOS / 2 ? Claim.TRICKLING : Claim.FLOWING;
    Uploads.Place place = endpoint.uploads().take(client, claim, layer.rules().uploads());
    if (place != null) {
      exchange.hold(place, body.missingBytes());
      return Step.PROCEED;
    }
    Step.Wait wait = mayWait && waitedNanos < PATIENCE_NANOS ? pause(enforcement) : null;
    if (wait == null) {
      endpoint.uploads().noteWanted();
      Refusal refusal = Violation.TOO_MANY_UPLOADS.report(client, enforcement);
      view.noteRefusal(refusal, /* dryRun= */ false);
      return new Step.Answer(
          enforcement.policy().pages().reply(refusal, view, enforcement.chance()));
    }
    if (trickles) {
      exchange.awaitBody();
    }
    return wait;
  }

  /** Each pause doubles the wait. Half of the wait slots are kept for the bulkheads. */
  private Step.@Nullable Wait pause(Enforcement enforcement) {
    var waiting = endpoint.uploads().waiting;
    long nanos = Math.min(LONGEST_PAUSE_NANOS, Math.max(FIRST_PAUSE_NANOS, waitedNanos));
    CompletableFuture<?> pause =
        waiting.get() < enforcement.waitSlots().places() / 2
            ? Pause.of(nanos, "uploads", enforcement.clock(), enforcement.waitSlots())
            : null;
    if (pause == null) {
      return null;
    }
    waitedNanos += nanos;
    waiting.incrementAndGet();
    return new Step.Wait(pause.thenRun(waiting::decrementAndGet));
  }
}
