package io.governor.core.conf;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.HashStream64;
import com.dynatrace.hash4j.hashing.Hashing;
import com.typesafe.config.ConfigOrigin;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The files that one reading of a conf drew on, the conf's own included, each with a digest of what
 * was read. Comparing content, not times, notices a rename or a swapped symbolic link. Thread-safe.
 */
public final class Sources {
  private static final int LARGEST_FILE_BYTES = 16 << 20;
  private static final int PIECE_BYTES = 32 << 10;
  private static final long UNREADABLE = 0;
  private static final int MOST_FILES_IN_FOLDER = 256;
  private static final Pattern AFTER_FILE = Pattern.compile(": \\d.*");

  /** Reading and decoding a text takes this many bytes of heap for each byte of its file. */
  private static final int TEXT_BYTES_EACH = 6;

  /** Reads a text from its start to its end. */
  interface TextReader {
    void read(Reader text) throws IOException;
  }

  private final Path conf;
  private final long heapBytes;
  private final AtomicLong reservedBytes = new AtomicLong();
  private final Map<Path, Long> digests = new ConcurrentHashMap<>();
  private final Set<String> declaredKeys = ConcurrentHashMap.newKeySet();

  /** Starts a reading of the given conf file. */
  public Sources(Path conf) {
    this(conf, Runtime.getRuntime().maxMemory());
  }

  Sources(Path conf, long heapBytes) {
    this.conf = conf;
    this.heapBytes = heapBytes;
  }

  public Path conf() {
    return conf;
  }

  /** A digest of each file as it was read. */
  public Map<Path, Long> asRead() {
    return Map.copyOf(digests);
  }

  /** A digest of each of those files as it is now. */
  public Map<Path, Long> asNow() {
    var now = new TreeMap<Path, Long>();
    digests.keySet().forEach(file -> now.put(file, currentDigest(file)));
    return now;
  }

  /** A file that had content in an earlier reading, and has no byte in this one. */
  public Optional<Path> emptiedSince(Sources earlier) {
    long empty = digest(new byte[0]);
    return digests.keySet().stream()
        .filter(
            file ->
                digests.getOrDefault(file, UNREADABLE) == empty
                    && earlier.digests.getOrDefault(file, empty) != empty)
        .findFirst();
  }

  /** Every key that the blocks read so far could have held, without list indexes. */
  public Set<String> declaredKeys() {
    return new TreeSet<>(declaredKeys);
  }

  void declare(String block, List<String> keys) {
    String prefix = block.isEmpty() ? "" : Outline.withoutIndexes(block) + ".";
    keys.forEach(key -> declaredKeys.add(prefix + key));
  }

  Path resolve(String path) {
    return conf.toAbsolutePath().resolveSibling(path).normalize();
  }

  Origin origin(ConfigOrigin origin) {
    if (origin.lineNumber() < 1) {
      return new Origin(conf.toString(), 0);
    }
    // A description reads "FILE: 3", "FILE: 3-5" or "merge of FILE: 3,OTHER: 5".
    String files = origin.description().replace("merge of ", "");
    return new Origin(AFTER_FILE.matcher(files).replaceFirst(""), origin.lineNumber());
  }

  /**
   * Counts memory that this reading is about to take, and tells whether it may. It gets half of the
   * heap: to run out would fail the requests of other threads, and not only the edit.
   */
  boolean reserve(long bytes) {
    return reservedBytes.addAndGet(bytes) <= heapBytes / 2;
  }

  String tooLargeForHeap() {
    return "the conf and its files need more than half of the heap of %d MiB; raise -Xmx, or shorten the longest list"
        .formatted(heapBytes >> 20);
  }

  byte[] read(Path file, Function<String, ConfException> mistake) {
    return read(file, 2, mistake);
  }

  String text(Path file, Function<String, ConfException> mistake) {
    return decode(read(file, TEXT_BYTES_EACH, mistake), file, mistake);
  }

  /** Reads a UTF-8 file without holding all of it in memory. */
  void stream(Path file, Function<String, ConfException> mistake, TextReader reader) {
    long digest = currentDigest(file);
    try (Reader text = Files.newBufferedReader(file)) {
      checkSize(Files.size(file), file, mistake);
      reader.read(text);
    } catch (IOException e) {
      throw mistake.apply(describe(e, file));
    } finally {
      digests.put(file, digest == currentDigest(file) ? digest : UNREADABLE);
    }
  }

  private byte[] read(Path file, int bytesEach, Function<String, ConfException> mistake) {
    digests.put(file, currentDigest(file)); // If it is not read, it must still be watched.
    try {
      long size = Files.size(file);
      checkSize(size, file, mistake);
      if (!reserve(size * bytesEach)) {
        throw mistake.apply(file + " is too large: " + tooLargeForHeap());
      }
      byte[] content = head(file);
      digests.put(file, digest(content));
      return withinLimit(content, file, mistake);
    } catch (IOException e) {
      throw mistake.apply(describe(e, file));
    }
  }

  private static String describe(IOException failure, Path file) {
    if (failure instanceof NoSuchFileException) {
      return file + " does not exist";
    }
    if (failure instanceof CharacterCodingException) {
      return file + " is not UTF-8 text: save it as UTF-8";
    }
    return failure instanceof AccessDeniedException
        ? "no permission to read " + file
        : "cannot read " + file + ": " + failure.getMessage();
  }

  /** The conf's text from somewhere that cannot be watched. */
  String text(InputStream in, Function<String, ConfException> mistake) throws IOException {
    return decode(withinLimit(head(in), conf, mistake), conf, mistake);
  }

  Map<String, String> readFolder(
      Path folder, Pattern wanted, Function<String, ConfException> mistake) {
    digests.put(folder, currentDigest(folder));
    var texts = new TreeMap<String, String>();
    try {
      for (Path file : filesIn(folder)) {
        String name = file.getFileName().toString();
        if (wanted.matcher(name).matches()) {
          texts.put(name, text(file, mistake));
        }
        if (texts.size() > MOST_FILES_IN_FOLDER) {
          throw mistake.apply(folder + " has more than " + MOST_FILES_IN_FOLDER + " such files");
        }
      }
    } catch (IOException e) {
      throw mistake.apply(folder + " is not a folder that can be read");
    }
    return texts;
  }

  private static byte[] withinLimit(
      byte[] head, Path file, Function<String, ConfException> mistake) {
    checkSize(head.length, file, mistake);
    return head;
  }

  private static void checkSize(long bytes, Path file, Function<String, ConfException> mistake) {
    if (bytes > LARGEST_FILE_BYTES) {
      throw mistake.apply(file + " is larger than " + (LARGEST_FILE_BYTES >> 20) + " MiB");
    }
  }

  private static String decode(byte[] content, Path file, Function<String, ConfException> mistake) {
    try {
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(content)).toString();
      if (text.indexOf('\0') >= 0) {
        throw new CharacterCodingException();
      }
      return text.replaceFirst("^\uFEFF", "").replaceAll("\r\n?", "\n");
    } catch (CharacterCodingException e) {
      throw mistake.apply(describe(e, file));
    }
  }

  private static long currentDigest(Path path) {
    try {
      return Files.isDirectory(path)
          ? digest(filesIn(path).toString().getBytes(UTF_8))
          : digestOfHead(path);
    } catch (IOException e) {
      return UNREADABLE;
    }
  }

  /** In pieces, since a large file is looked at several times a second. */
  private static long digestOfHead(Path file) throws IOException {
    HashStream64 hash = Hashing.komihash5_0().hashStream();
    var piece = new byte[PIECE_BYTES];
    try (InputStream in = Files.newInputStream(file)) {
      for (int left = LARGEST_FILE_BYTES + 1, read;
          (read = in.readNBytes(piece, 0, Math.min(left, piece.length))) > 0;
          left -= read) {
        hash.putBytes(piece, 0, read);
      }
    }
    return hash.getAsLong();
  }

  private static List<Path> filesIn(Path folder) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.filter(Files::isRegularFile).sorted().toList();
    }
  }

  private static byte[] head(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return head(in);
    }
  }

  private static byte[] head(InputStream in) throws IOException {
    return in.readNBytes(LARGEST_FILE_BYTES + 1);
  }

  private static long digest(byte[] content) {
    return Hashing.komihash5_0().hashBytesToLong(content);
  }
}
