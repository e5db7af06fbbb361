/**
 * Queues that lose nothing, kept in a database table, and the batcher that lets callers share a
 * commit. Applications use {@link io.governor.queue.DurableQueue} and {@link
 * io.governor.queue.Batcher}.
 */
package io.governor.queue;
