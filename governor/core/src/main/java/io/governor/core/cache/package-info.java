/**
 * A shared cache of whole responses (RFC 9111), for the routes that ask for it.
 *
 * <p>A page is shared only by requests that agree in all that it may have been made from, which
 * {@code Selector} works out. The application need not say so in {@code Vary}.
 *
 * <p>The first request to miss a page leads a fetch: it goes to the application, and the others
 * wait for the fetch to end and then look again. A response reaches them only through the cache, so
 * they never share one that may not be kept. Such a response leaves a mark instead, and while that
 * lasts no request of its kind waits: a page that cannot be kept is not served in single file. A
 * failure leaves none, since a failing application is the last that should meet the whole crowd.
 */
package io.governor.core.cache;
