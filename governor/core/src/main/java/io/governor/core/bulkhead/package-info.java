/**
 * Admission by cost: resources with a capacity, one fair queue, and one test of overload.
 *
 * <p>Requests that are alike form a {@link io.governor.core.bulkhead.Flow}. A flow is charged for
 * what its requests hold now of each {@link io.governor.core.bulkhead.Resource}: threads, a pool's
 * connections, the processors, the heap, or the permits of a written {@code max}. A request runs if
 * every resource that its flow uses has room. Otherwise it waits in the {@link
 * io.governor.core.bulkhead.FairQueue}, first come first served.
 *
 * <p>Waiting is not overload. A queue that keeps growing is served newest first, and only when
 * clients give up or it outgrows their patience does {@link io.governor.core.bulkhead.Overload} say
 * so. The flows that ask for more than their {@link io.governor.core.bulkhead.Shares share} of that
 * resource then go last and get a short queue, so that their excess is refused at once. The other
 * flows keep the deep one.
 *
 * <p>One lock, that of {@link io.governor.core.bulkhead.Bulkheads}, guards all state in this
 * package. Waiters are woken after it is released.
 */
package io.governor.core.bulkhead;
