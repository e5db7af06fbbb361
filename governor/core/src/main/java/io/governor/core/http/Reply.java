package io.governor.core.http;

import java.util.List;

/**
 * A whole response that Governor sends in the application's place. The adapter adds the length, and
 * leaves the body out for HEAD. Replies are shared between requests: nobody changes the body.
 */
@SuppressWarnings("ArrayRecordComponent") // Sent as it is, never copied or compared.
public record Reply(int status, List<Header> headers, byte[] body) {}
