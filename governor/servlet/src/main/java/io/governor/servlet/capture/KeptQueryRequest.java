package io.governor.servlet.capture;

import io.governor.core.cache.CacheRule;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.util.Collections;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A request without the query parameters that the cache ignores. The page goes to visitors with
 * other values, so it must not be made from these.
 */
final class KeptQueryRequest extends HttpServletRequestWrapper {
  private final CacheRule rule;

  KeptQueryRequest(HttpServletRequest request, CacheRule rule) {
    super(request);
    this.rule = rule;
  }

  @Override
  public @Nullable String getQueryString() {
    return rule.keptOf(super.getQueryString());
  }

  @Override
  public @Nullable String getParameter(String name) {
    return rule.ignoresParameter(name) ? null : super.getParameter(name);
  }

  @Override
  public String @Nullable [] getParameterValues(String name) {
    return rule.ignoresParameter(name) ? null : super.getParameterValues(name);
  }

  @Override
  public Enumeration<String> getParameterNames() {
    return Collections.enumeration(getParameterMap().keySet());
  }

  @Override
  public Map<String, String[]> getParameterMap() {
    var kept = new LinkedHashMap<>(super.getParameterMap());
    kept.keySet().removeIf(rule::ignoresParameter);
    return Collections.unmodifiableMap(kept);
  }
}
