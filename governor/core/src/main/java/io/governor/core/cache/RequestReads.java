package io.governor.core.cache;

import java.util.Set;

/**
 * What the application looked at in a request, as it made the response.
 *
 * @param headers their names, in lower case
 * @param address whether it asked for the visitor's address
 */
public record RequestReads(Set<String> headers, boolean address) {}
