package io.governor.spring;

import io.governor.core.conf.ConfException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Reports a bad conf by its message, in place of a stack of bean creation failures. */
final class ConfFailureAnalyzer extends AbstractFailureAnalyzer<ConfException> {
  @Override
  protected FailureAnalysis analyze(Throwable failure, ConfException mistake) {
    return new FailureAnalysis(mistake.getMessage(), "Correct Governor's conf.", mistake);
  }
}
