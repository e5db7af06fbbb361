/**
 * What the nodes of a cluster count together, in Redis.
 *
 * <p>Every decision is a {@code Call} to one Lua script, whose parts lie beside these classes. The
 * calls that gather during one round trip share the next. A call that fails or takes too long ends
 * the {@code Session}, and from then on each node counts its own share, until a heartbeat has
 * opened a new one, on the server that the {@code Locator} finds.
 */
package io.governor.redis;
