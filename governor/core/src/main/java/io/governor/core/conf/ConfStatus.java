package io.governor.core.conf;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The state of the conf in force, and of the latest edit.
 *
 * @param version 1 at the start, and one more for each edit that was applied
 * @param rejected why the files as they now stand were not applied, if they were not
 * @param needRestart keys that were edited, but keep their old values until a restart
 */
public record ConfStatus(
    String file,
    long version,
    Instant appliedAt,
    @Nullable String rejected,
    List<String> needRestart) {}
