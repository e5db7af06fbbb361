/**
 * Governor's Java API: the limits, bulkheads, pools and queues of a conf, for any code. Start at
 * {@link io.governor.Governor}. This package and {@link io.governor.queue} are the whole public
 * API; the other packages change without notice.
 */
package io.governor;
