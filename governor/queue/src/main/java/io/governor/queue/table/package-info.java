/** Keeps a {@link io.governor.queue.DurableQueue} in a database table, and delivers from it. */
package io.governor.queue.table;
