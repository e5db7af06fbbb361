package io.governor.queue;

/**
 * An item that failed on each of its attempts, and is kept until it is retried or dropped.
 *
 * @param item the item, as of its last attempt
 * @param failure what that attempt threw, cut to 500 characters
 */
public record SetAsideItem(Item item, String failure) {}
