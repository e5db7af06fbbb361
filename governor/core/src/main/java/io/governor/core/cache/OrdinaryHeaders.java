package io.governor.core.cache;

import java.util.List;

/**
 * The request headers that are known to be no login, in lower case. Any other header may be one, so
 * these lists only ever let more requests share a page: a name that they lack costs hits, and never
 * shows a page to the wrong visitor.
 */
public final class OrdinaryHeaders {
  /**
   * These identify one request. Applications read them only for their logs, so requests that differ
   * in them still share a page.
   */
  static final NameSet TRACING =
      NameSet.in(
          """
          b3 cf-ray fly-request-id newrelic request-context request-id sentry-trace traceparent
          tracestate uber-trace-id x-amz-cf-id x-amzn-trace-id x-arr-log-id x-azure-ref x-b3-*
          x-cloud-trace-context x-correlation-id x-datadog-* x-dynatrace x-ot-span-context
          x-queue-start x-request-id x-request-start x-timer x-trace-id x-varnish
          """);

  /** These concern one connection or the cache itself, or are in every page's key already. */
  private static final NameSet TRANSPORT =
      NameSet.in(
          """
          cache-control cdn-loop connection content-length host http2-settings if-match
          if-modified-since if-none-match if-range if-unmodified-since keep-alive pragma priority
          proxy-connection range te transfer-encoding upgrade via x-forwarded-host
          x-forwarded-port x-forwarded-prefix x-forwarded-proto x-forwarded-ssl
          """);

  /** Where proxies put the visitor's address. */
  public static final List<String> ADDRESSES =
      List.of(
          "cf-connecting-ip",
          "cf-connecting-ipv6",
          "cloudfront-viewer-address",
          "fastly-client-ip",
          "fly-client-ip",
          "forwarded",
          "true-client-ip",
          "x-azure-clientip",
          "x-azure-socketip",
          "x-client-ip",
          "x-envoy-external-address",
          "x-forwarded-for",
          "x-original-forwarded-for",
          "x-real-ip");

  /**
   * Browsers and proxies send these unasked. A page depends on those that the application reads.
   */
  private static final NameSet DESCRIPTIVE =
      NameSet.in(
          """
          accept accept-charset accept-encoding accept-language content-type dnt from origin
          purpose referer save-data sec-ch-* sec-fetch-* sec-gpc sec-purpose
          upgrade-insecure-requests user-agent x-requested-with

          akamai-origin-hop baggage cf-ipcountry cf-visitor cloudfront-forwarded-proto
          cloudfront-is-* cloudfront-viewer-* fastly-client fastly-ff fastly-ssl
          x-akamai-edgescape x-azure-fdid x-azure-requestchain x-envoy-attempt-count
          x-envoy-expected-rq-timeout-ms x-envoy-internal x-forwarded-scheme x-forwarded-server
          x-scheme
          """);

  private OrdinaryHeaders() {}

  public static boolean contains(String name) {
    return DESCRIPTIVE.contains(name) || ADDRESSES.contains(name) || neverMatters(name);
  }

  /** Whether a page is the same whatever the header holds, even if the application reads it. */
  static boolean neverMatters(String name) {
    return TRANSPORT.contains(name) || TRACING.contains(name);
  }
}
