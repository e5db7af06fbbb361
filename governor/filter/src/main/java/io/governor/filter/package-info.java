/**
 * Governor in any servlet container. It translates requests for core and writes core's replies; a
 * request that must wait blocks its thread.
 *
 * <p>A {@code web.xml} may name {@link io.governor.filter.GovernorFilter}, {@link
 * io.governor.filter.AccountFilter} and {@link io.governor.filter.GovernorListener}. The other
 * public types serve the launcher and the starter.
 */
package io.governor.filter;
