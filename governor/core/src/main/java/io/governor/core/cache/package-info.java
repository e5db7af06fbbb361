/**
 * A shared cache of whole responses (RFC 9111), for the routes that ask for it.
 *
 * <p>A page is shared only by requests that agree in all that it may have been made from, which
 * {@code VariantSelector} works out. The application need not say so in {@code Vary}.
 *
 * <p>The first request to miss a page leads a fetch: it goes to the application, and the others
 * wait for the fetch to end and then look again. A response reaches them only through the cache, so
 * they never share one that may not be kept. Such a response marks its kind of request as
 * uncacheable for ten seconds, in which those requests do not wait for each other and so run in
 * parallel. A failure leaves no mark, so a failing application does not get all requests at once.
 */
package io.governor.core.cache;
