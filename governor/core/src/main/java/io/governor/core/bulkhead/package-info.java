/**
 * Bulkheads: a fixed number of permits, shared fairly, with a queue that knows a burst from an
 * overload.
 *
 * <p>A queue is worth having only while it will empty again. So a lane queues what it can drain in
 * a little over half a second, which absorbs a burst; but once that queue is full, or has stood as
 * long without shrinking, more is offered than can be served, and waiting only adds latency. The
 * queue then shrinks to the few places that keep the permits busy, until the offered load falls
 * below the lane's capacity. The idea of judging a queue by how long it stands is CoDel's (Nichols
 * and Jacobson, "Controlling Queue Delay", 2012).
 *
 * <p>Within a lane, waiters stand in lines by priority and by how much their client has sent
 * lately. Each line is judged by itself: scripts that overload theirs leave people a deep queue,
 * which is served first.
 *
 * <p>All state of a bulkhead, its lanes and its tickets is guarded by the bulkhead's lock. Waiters
 * are woken after it is released.
 */
package io.governor.core.bulkhead;
