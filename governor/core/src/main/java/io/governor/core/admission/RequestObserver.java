package io.governor.core.admission;

import io.governor.core.http.Refusal;
import io.governor.core.http.Request;
import io.governor.core.policy.Plan;
import java.util.function.Supplier;

/** Tells the node's observer, and the access log, what the rules do to one request. */
record RequestObserver(Observer observer, Request request, Plan plan) implements RuleObserver {
  @Override
  public void refused(Refusal refusal, boolean dryRun, Supplier<String> key) {
    request.noteRefusal(refusal, dryRun);
    observer.refused(refusal, dryRun, key, request, plan);
  }

  @Override
  public void delayed(Refusal otherwise, boolean dryRun) {
    observer.delayed(otherwise, dryRun);
  }
}
