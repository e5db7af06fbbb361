package io.governor.servlet.capture;

import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import java.io.IOException;

/** Writes to the container's stream and to a recording. */
final class RecordedStream extends ServletOutputStream {
  @FunctionalInterface
  private interface Output {
    void run() throws IOException;
  }

  private final ServletOutputStream stream;
  private final Recording recording;

  RecordedStream(ServletOutputStream stream, Recording recording) {
    this.stream = stream;
    this.recording = recording;
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    send(
        () -> {
          recording.add(bytes, offset, length);
          stream.write(bytes, offset, length);
        });
  }

  @Override
  public void flush() throws IOException {
    recording.noteFlush();
    send(stream::flush);
  }

  @Override
  public void close() throws IOException {
    recording.noteClose();
    send(stream::close);
  }

  @Override
  public boolean isReady() {
    return stream.isReady();
  }

  @Override
  public void setWriteListener(WriteListener listener) {
    stream.setWriteListener(listener);
  }

  private void send(Output output) throws IOException {
    try {
      if (!recording.isReplaced()) {
        output.run();
      }
    } catch (IOException e) {
      recording.noteBroken();
      throw e;
    }
  }
}
