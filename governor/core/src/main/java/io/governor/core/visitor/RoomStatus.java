package io.governor.core.visitor;

import org.jspecify.annotations.Nullable;

/**
 * The waiting room at one moment, as one node sees it.
 *
 * @param active whether it acts; in calm it counts nobody
 * @param inside the visitors with a cookie who have asked within the idle time
 * @param waiting an estimate of this node's part of the line
 * @param expectedWaitSeconds of one who comes now
 * @param shortOf the resource that visitors first made short, such as {@code pool main}
 */
public record RoomStatus(
    boolean active,
    int inside,
    long waiting,
    int entriesPerSecond,
    long expectedWaitSeconds,
    @Nullable String shortOf) {}
