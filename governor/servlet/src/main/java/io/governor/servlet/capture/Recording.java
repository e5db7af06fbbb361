package io.governor.servlet.capture;

import io.governor.core.cache.Fill;
import io.governor.core.cache.MissCause;
import io.governor.core.cache.RequestReads;
import jakarta.servlet.http.HttpServletResponse;
import java.io.ByteArrayOutputStream;
import java.nio.charset.Charset;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The copy of a response's body, for as long as the response might be kept.
 *
 * <p>Used by one thread at a time, as the response is. It stops before an async request leaves its
 * first thread.
 */
final class Recording {
  private final Fill fill;
  private final HttpServletResponse response;
  private ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private StringBuilder text = new StringBuilder();
  private final Set<String> headersRead = ConcurrentHashMap.newKeySet();
  private boolean addressRead;
  private boolean wroteAfterAddress;
  private boolean on = true;
  private boolean flushed;
  private boolean closed;
  private boolean async;
  private boolean replaced;

  Recording(Fill fill, HttpServletResponse response) {
    this.fill = fill;
    this.response = response;
  }

  boolean isOn() {
    return on;
  }

  void add(byte[] more, int offset, int length) {
    if (takes(length)) {
      bytes.write(more, offset, length);
    }
  }

  void add(char[] more, int offset, int length) {
    if (takes(length)) {
      text.append(more, offset, length);
    }
  }

  /** Any thread may call this: applications hand their request to others while they wait. */
  void noteHeaderRead(@Nullable String name) {
    if (name != null && on) {
      headersRead.add(name.toLowerCase(Locale.ROOT));
    }
  }

  void noteAddressRead() {
    addressRead = true;
  }

  /** An address that is read only after the whole body, as for a log, has not shaped the page. */
  RequestReads reads() {
    boolean hasBody = bytes.size() > 0 || !text.isEmpty();
    return new RequestReads(Set.copyOf(headersRead), hasBody ? wroteAfterAddress : addressRead);
  }

  /** Frameworks flush when they are done. Only a response that goes on afterwards is streamed. */
  void noteFlush() {
    flushed = true;
  }

  void noteClose() {
    closed = true;
  }

  void noteAsync() {
    async = true;
    stop();
  }

  void clear() {
    bytes = new ByteArrayOutputStream();
    text = new StringBuilder();
  }

  /** The response cannot be kept. Requests that wait for it go on at once. */
  void stop() {
    if (on) {
      on = false;
      clear();
      fill.decline(response.getStatus(), MissCause.NOT_WHOLE);
    }
  }

  /** The response ends with a page of the container's, or with a stale one in its place. */
  void noteError(int status) {
    replaced |= status >= 500 && canBeReplaced();
    if (!replaced) {
      fill.decline(status, MissCause.NOT_WHOLE);
      stop();
    }
  }

  /** The client has gone, and the application may stop short without a word. */
  void noteBroken() {
    fill.abandon();
    stop();
  }

  boolean canBeReplaced() {
    return fill.hasStale() && !async && !response.isCommitted();
  }

  /**
   * Whether the stale page will replace this failed response. From then on its output is dropped,
   * since a committed response could not be replaced.
   */
  boolean isReplaced() {
    replaced = replaced || (response.getStatus() >= 500 && canBeReplaced());
    return replaced;
  }

  byte[] body() {
    return text.isEmpty()
        ? bytes.toByteArray()
        : text.toString().getBytes(Charset.forName(response.getCharacterEncoding()));
  }

  private boolean takes(int length) {
    if (!on || closed || length == 0) {
      return false;
    }
    wroteAfterAddress = addressRead;
    if (flushed || !fill.makeRoom(length)) {
      stop();
    }
    return on;
  }
}
