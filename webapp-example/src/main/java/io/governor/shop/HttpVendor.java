package io.governor.shop;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.governor.queue.BatchHandler;
import io.governor.queue.Item;
import java.io.IOException;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.List;

/** Posts each text to a vendor, with its order's id for the vendor to deduplicate on. */
record HttpVendor(URI url, int timeoutMillis) implements BatchHandler<Item> {
  HttpVendor(URI url) {
    this(url, 5_000);
  }

  @Override
  public void handle(List<Item> texts) throws IOException {
    for (Item text : texts) {
      post(text);
    }
  }

  private void post(Item text) throws IOException {
    byte[] body = text.payload().getBytes(UTF_8);
    var call = (HttpURLConnection) url.toURL().openConnection();
    call.setConnectTimeout(timeoutMillis);
    call.setReadTimeout(timeoutMillis);
    call.setRequestProperty("Content-Type", "text/plain; charset=UTF-8");
    call.setRequestProperty("Idempotency-Key", Confirmations.orderIn(text.payload()));
    call.setDoOutput(true);
    // A streamed body is never sent a second time behind our back, which the pace would not count.
    call.setFixedLengthStreamingMode(body.length);
    try (OutputStream out = call.getOutputStream()) {
      out.write(body);
    }
    int status = call.getResponseCode();
    if (status / 100 != 2) {
      call.disconnect();
      throw new IOException("the vendor answered " + status);
    }
    // The text is taken. To read the rest of the answer could only hang or fail.
    call.getInputStream().close();
  }
}
