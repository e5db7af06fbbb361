package io.governor.redis;

import io.governor.core.time.Ticker;
import java.util.concurrent.atomic.LongAdder;

/** What all of this node's shared limits have in common. */
record ClusterNode(
    int nodes,
    Ticker ticker,
    CurrentSession redis,
    Liveness liveness,
    Leases leases,
    KnownRefusals refusals,
    LastCounts lastCounts,
    LongAdder decidedAlone) {}
