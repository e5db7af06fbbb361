package io.governor.tomcat.parking;

import static java.util.Objects.requireNonNull;

import io.governor.core.admission.Admission;
import io.governor.core.admission.Enforcement;
import io.governor.core.admission.Pause;
import io.governor.core.http.Refusal.Reason;
import io.governor.core.http.Reply;
import io.governor.core.http.Step;
import io.governor.servlet.AdmittedRequest;
import io.governor.servlet.Installation;
import io.governor.servlet.Presentation;
import io.governor.servlet.Replies;
import io.governor.servlet.ServletView;
import io.governor.tomcat.connection.GovernedEndpoint;
import io.governor.tomcat.connection.InboundRequest;
import io.governor.tomcat.connection.NotAnOverride;
import io.governor.tomcat.connection.SocketNotes;
import io.governor.tomcat.connection.UnreadBody;
import io.governor.tomcat.parking.Parking.Wake;
import jakarta.servlet.ServletException;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.connector.CoyoteAdapter;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.coyote.ActionCode;
import org.apache.tomcat.util.net.SocketEvent;

/** Translates between Tomcat and an admission: lets a request in, answers it, or parks it. */
public final class GovernedAdapter extends CoyoteAdapter {
  /** The status that nginx logs for a client that left. */
  private static final int CLIENT_LEFT = 499;

  /**
   * A parked stream's unread body uses up the flow-control window of its whole connection, so it
   * must be small.
   */
  private static final int LARGEST_PARKED_HTTP2_BODY = 512;

  /** How long a stop waits for free threads to send the last refusals. */
  private static final int DISMISSAL_SECONDS = 5;

  private final RequestFactory requests;
  private final ReplyWriter replies;
  private final Connector connector;
  private final GovernedEndpoint endpoint;
  private final Installation governor;
  private final RemoteIpSupport remoteIp = new RemoteIpSupport();

  /** Bounded by the wait slots. */
  private final Set<Parking> parked = ConcurrentHashMap.newKeySet();

  private volatile boolean stopping;

  public GovernedAdapter(
      Connector connector,
      GovernedEndpoint endpoint,
      Installation governor,
      RequestFactory requests,
      TimeUnit accessLogUnit) {
    super(connector);
    this.connector = connector;
    this.endpoint = endpoint;
    this.requests = requests;
    replies = new ReplyWriter(accessLogUnit);
    this.governor = governor;
  }

  /** Returns once the refusals are sent, since a stopping Tomcat would not wait for them. */
  @NotAnOverride
  public void dismissWaiting() {
    stopping = true;
    governor.blockingWaits().dismissWaiting();
    List<Parking> dismissed = List.copyOf(parked);
    dismissed.forEach(parking -> parking.wake(Wake.DISMISSED));
    CompletableFuture.allOf(
            dismissed.stream().map(parking -> parking.over).toArray(CompletableFuture[]::new))
        .completeOnTimeout(null, DISMISSAL_SECONDS, TimeUnit.SECONDS)
        .join();
  }

  /**
   * Makes the response that this thread is committing a 503 again, if it was disguised as a 429.
   */
  @NotAnOverride
  public void restoreStatus() {
    replies.restoreStatus();
  }

  @Override
  public void service(org.apache.coyote.Request req, org.apache.coyote.Response res)
      throws Exception {
    equip(req, res);
    super.service(req, res);
  }

  /** Tomcat comes here first with a request that it could not parse. */
  @Override
  public void log(org.apache.coyote.Request req, org.apache.coyote.Response res, long time) {
    equip(req, res);
    super.log(req, res, time);
  }

  /** Returns whether the request goes on into the container. */
  @Override
  protected boolean postParseRequest(
      org.apache.coyote.Request req,
      Request plain,
      org.apache.coyote.Response res,
      Response response)
      throws IOException, ServletException {
    var request = requireNonNull(GovernedRequest.of(req));
    InboundRequest inbound = request.inbound;
    Wake woken = request.woken;
    if (inbound != null && woken != null) {
      request.woken = null;
      return resume(request, inbound, woken) && (!request.hasStaleMapping() || mapAgain(request));
    }
    boolean mapped = super.postParseRequest(req, plain, res, response);
    if (inbound != null) { // A rewrite valve comes here again with a request that is admitted.
      return mapped;
    }
    inbound = new InboundRequest(request.tomcats, endpoint);
    request.inbound = inbound;
    if (!mapped || request.getContext() == null || response.isError()) {
      inbound.forgoBody();
      return mapped;
    }
    return admit(request, inbound);
  }

  @Override
  public boolean asyncDispatch(
      org.apache.coyote.Request req, org.apache.coyote.Response res, SocketEvent event)
      throws Exception {
    GovernedRequest request = GovernedRequest.of(req);
    Parking parking = request == null ? null : request.parking;
    if (request == null || parking == null) {
      return super.asyncDispatch(req, res, event);
    }
    Wake woken = parking.claim(event);
    if (woken != null) {
      request.parking = null;
      request.woken = woken;
      service(req, res);
      parking.over.complete(null);
    }
    return true;
  }

  private void equip(org.apache.coyote.Request req, org.apache.coyote.Response res) {
    if (GovernedRequest.of(req) == null) {
      var unused = new GovernedRequest(requests, connector, req, res); // Kept in the notes.
    }
  }

  /**
   * Maps a request again after its wait. If its application is reloading, Tomcat blocks here, as it
   * does for a new request.
   */
  private boolean mapAgain(GovernedRequest request) throws IOException, ServletException {
    Response response = request.getResponse();
    request.tomcats.getMappingData().recycle();
    return super.postParseRequest(
        request.getCoyoteRequest(), request.tomcats, response.getCoyoteResponse(), response);
  }

  private boolean admit(GovernedRequest request, InboundRequest inbound) throws IOException {
    var view = new ServletView(request.tomcats, request::isUnderConstraint, request::openBody);
    Step step = inbound.advance(view, !stopping);
    if (step instanceof Step.Wait wait) {
      return park(request, wait.until());
    }
    if (step instanceof Step.Answer answer) {
      return answer(request, answer.reply());
    }
    Admission admission =
        endpoint.decide(() -> governor.node().admission(view, endpoint.lagNanos()));
    request.admission = admission;
    inbound.noteAdmission(admission);
    Presentation shown = Presentation.of(admission);
    boolean leftToTomcat = shown.address() != null && remoteIp.isIn(request.getContext());
    request.present(leftToTomcat ? shown.ofPathAlone() : shown);
    return follow(request, admission);
  }

  private boolean resume(GovernedRequest request, InboundRequest inbound, Wake woken)
      throws IOException {
    UnreadBody unread = request.unreadBody;
    if (woken == Wake.GONE) {
      request.getResponse().setStatus(unread == null ? CLIENT_LEFT : unread.reply.status());
      replies.log(request);
      request.getCoyoteRequest().action(ActionCode.CLOSE_NOW, null);
      return false;
    }
    if (unread != null) {
      return answer(request, unread.reply);
    }
    Admission admission = request.admission;
    if (admission == null) {
      return admit(request, inbound);
    }
    return woken == Wake.TURN
        ? follow(request, admission)
        : answer(request, admission.stopWaiting(Reason.UNAVAILABLE));
  }

  private boolean follow(GovernedRequest request, Admission admission) throws IOException {
    // A limit may read the body at its client's pace, so that is not counted as a quick decision.
    boolean hasBody = admission.request().contentLength() != 0;
    Step step = hasBody ? admission.advance() : endpoint.decide(admission::advance);
    if (step instanceof Step.Wait wait && canPark(request, admission)) {
      return park(request, wait.until());
    }
    Reply reply = governor.blockingWaits().settle(admission, step);
    requireNonNull(request.inbound).noteDecided(admission);
    if (reply != null) {
      return answer(request, reply);
    }
    Replies.setHeaders(admission.headers(), request.getResponse());
    request.giveBack(((ServletView) admission.request()).peeked());
    request.admitted = new AdmittedRequest(governor.node(), admission);
    return true;
  }

  /** A parked upgrade's handler may never start, so that request blocks its thread instead. */
  private static boolean canPark(GovernedRequest request, Admission admission) {
    if (SocketNotes.isHttp1(request.getCoyoteRequest())) {
      // Java's client asks for h2c on every request. If Tomcat had agreed, this would be a stream.
      String upgrade = request.tomcats.getHeader("Upgrade");
      return upgrade == null || upgrade.equals("h2c");
    }
    long length = admission.request().contentLength();
    return length >= 0 && length <= LARGEST_PARKED_HTTP2_BODY;
  }

  private boolean park(GovernedRequest request, CompletableFuture<?> until) {
    Parking parking = Parking.park(request, parked);
    var unused = until.thenRun(() -> endpoint.resume(() -> parking.wake(Wake.TURN)));
    if (stopping) { // Read after the parking is listed, so that dismissWaiting cannot miss it.
      parking.wake(Wake.DISMISSED);
    }
    return false;
  }

  private boolean answer(GovernedRequest request, Reply reply) throws IOException {
    if (UnreadBody.remains(request.tomcats)) {
      requireNonNull(request.inbound).leavePlace();
      UnreadBody unread = request.unreadBody == null ? new UnreadBody(reply) : request.unreadBody;
      request.unreadBody = unread;
      if (unread.skipArrived(request.tomcats) && !stopping) {
        Enforcement enforcement = governor.node().enforcement();
        CompletableFuture<?> pause =
            Pause.of(
                UnreadBody.LOOK_AGAIN_NANOS,
                "unread bodies",
                enforcement.clock(),
                enforcement.waitSlots());
        if (pause != null) {
          return park(request, pause);
        }
      }
      if (UnreadBody.remains(request.tomcats)) {
        request.getResponse().setHeader("Connection", "close");
        request.getCoyoteRequest().action(ActionCode.DISABLE_SWALLOW_INPUT, null);
      }
    }
    replies.send(request, reply, /* keepAlive= */ !stopping);
    return false;
  }
}
