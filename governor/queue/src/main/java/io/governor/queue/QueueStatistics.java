package io.governor.queue;

import java.time.Duration;

/**
 * A queue as its database last reported it, over all nodes.
 *
 * @param depth the items still to be delivered, delayed and running ones included
 * @param oldestAge how long ago the oldest of them first fell due
 * @param setAside the items that kept failing
 */
public record QueueStatistics(long depth, Duration oldestAge, long setAside) {}
