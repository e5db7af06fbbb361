package io.governor.core.http;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;

/** Writes maps, lists, records and plain values as JSON. */
public final class Json {
  /** By default Jackson leaves buffers in each thread, which pins an undeployed application. */
  private static final JSON CODEC =
      JSON.builder(JsonFactory.builder().recyclerPool(JsonRecyclerPools.newBoundedPool(16)).build())
          .build();

  private Json() {}

  public static Map<String, Object> fields(String object) throws IOException {
    return CODEC.mapFrom(object);
  }

  /** Reads token by token, which unlike a map shows a name that is given twice. */
  static JsonParser parser(byte[] text) throws IOException {
    return CODEC.getStreamingFactory().createParser(text);
  }

  public static byte[] bytes(Object value) {
    try {
      return CODEC.asBytes(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
