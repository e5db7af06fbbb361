/**
 * Request limits: how often, and how many at once, for each key.
 *
 * <p>A {@link io.governor.core.limit.LimitRule} is what the conf says. A {@link
 * io.governor.core.limit.Limiter} outlives reloads, and charges requests to {@link
 * io.governor.core.limit.Counts}, which are kept in this process or shared by a cluster. Nothing
 * here sleeps: a request that must wait is told for how long.
 */
package io.governor.core.limit;
