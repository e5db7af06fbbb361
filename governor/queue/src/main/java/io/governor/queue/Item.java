package io.governor.queue;

/**
 * An item as a handler gets it.
 *
 * @param id a UUID that stays the same on every attempt, for the receiver to deduplicate on
 * @param payload the text that was put
 * @param attempt 1 on the first delivery
 */
public record Item(String id, String payload, int attempt) {}
