package io.governor.tomcat;

import io.governor.core.admission.Admission;
import io.governor.servlet.Passage;
import org.apache.catalina.Container;
import org.apache.catalina.Context;
import org.apache.catalina.Valve;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.connector.Request;
import org.apache.catalina.valves.RequestFilterValve;
import org.jspecify.annotations.Nullable;

/** A request that carries its admission. Tomcat reuses the object, after {@link #recycle}. */
final class GovernedRequest extends Request {
  @Nullable Intake intake;
  @Nullable Admission admission;
  @Nullable Passage passage;
  @Nullable UnreadBody unreadBody;

  /** Set while the request is parked. */
  volatile @Nullable Parking parking;

  /** Set between a wake and the second pass through the adapter. */
  Parking.@Nullable Wake woken;

  GovernedRequest(Connector connector, org.apache.coyote.Request coyoteRequest) {
    super(connector, coyoteRequest);
  }

  /** Whether the container may keep a client from the path, which a cached page would get round. */
  boolean isUnderConstraint() {
    Context context = getContext();
    for (Container level = context; level != null; level = level.getParent()) {
      for (Valve valve = level.getPipeline().getFirst(); valve != null; valve = valve.getNext()) {
        if (valve instanceof RequestFilterValve) {
          return true;
        }
      }
    }
    return context.findConstraints().length > 0
        && context.getRealm().findSecurityConstraints(this, context) != null;
  }

  /** This alone keeps Tomcat from finishing and recycling a parked request. */
  @Override
  public boolean isAsync() {
    return parking != null || super.isAsync();
  }

  /** The passage is not set as an attribute, so that the application's listeners never see it. */
  @Override
  public @Nullable Object getAttribute(String name) {
    return Passage.ATTRIBUTE.equals(name) ? passage : super.getAttribute(name);
  }

  /** Every request ends here, whether it was answered, failed, went async or was upgraded. */
  @Override
  public void recycle() {
    Parking unclaimed = parking;
    if (unclaimed != null) {
      unclaimed.cancel();
    }
    if (admission != null) {
      admission.close();
    }
    if (intake != null) {
      intake.end();
    }
    intake = null;
    admission = null;
    passage = null;
    unreadBody = null;
    parking = null;
    woken = null;
    super.recycle();
  }
}
