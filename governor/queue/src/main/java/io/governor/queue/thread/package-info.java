/** The threads of batchers and queues. Not part of the API. */
package io.governor.queue.thread;
