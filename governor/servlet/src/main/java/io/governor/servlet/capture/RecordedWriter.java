package io.governor.servlet.capture;

import java.io.PrintWriter;
import java.io.Writer;

/** Writes to the container's writer and to a recording. */
final class RecordedWriter extends PrintWriter {
  private final PrintWriter writer;
  private final Recording recording;

  RecordedWriter(PrintWriter writer, Recording recording) {
    super(new Both(writer, recording));
    this.writer = writer;
    this.recording = recording;
  }

  @Override
  public boolean checkError() {
    boolean broken = super.checkError() || (!recording.isReplaced() && writer.checkError());
    if (broken) {
      recording.noteBroken();
    }
    return broken;
  }

  /** Every way to print ends in these three methods. */
  private static final class Both extends Writer {
    private final PrintWriter writer;
    private final Recording recording;

    Both(PrintWriter writer, Recording recording) {
      this.writer = writer;
      this.recording = recording;
    }

    @Override
    public void write(char[] text, int offset, int length) {
      if (!recording.isReplaced()) {
        recording.add(text, offset, length);
        writer.write(text, offset, length);
      }
    }

    @Override
    public void flush() {
      if (!recording.isReplaced()) {
        recording.noteFlush();
        writer.flush();
      }
    }

    @Override
    public void close() {
      if (!recording.isReplaced()) {
        writer.close();
      }
    }
  }
}
