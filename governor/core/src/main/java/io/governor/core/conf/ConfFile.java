package io.governor.core.conf;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigIncludeContext;
import com.typesafe.config.ConfigIncluder;
import com.typesafe.config.ConfigIncluderClasspath;
import com.typesafe.config.ConfigIncluderFile;
import com.typesafe.config.ConfigIncluderURL;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigParseOptions;
import com.typesafe.config.ConfigSyntax;
import io.governor.core.conf.Assignments.Assignment;
import io.governor.core.conf.Assignments.Kind;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.regex.Pattern;

/** Reads HOCON strictly: what the format would pass over in silence is an error here. */
public final class ConfFile {
  private static final int MOST_INCLUDES = 256;
  private static final int DEEPEST_INCLUDE = 8;

  /** About what the library takes for each word, comma and line end, while it parses. */
  private static final int TOKEN_BYTES = 160;

  /** How the library words the errors that a brace left open leads to, further down. */
  private static final Pattern WANTS_CLOSING = Pattern.compile("end of file|close parentheses");

  private final Sources sources;
  private final Outline outline = new Outline();
  private final Substitutions substitutions = new Substitutions();
  private int includes;

  private ConfFile(Sources sources) {
    this.sources = sources;
  }

  /** Reads the conf that {@code sources} was started for, and records there each file it reads. */
  public static Setting read(Sources sources) {
    var origin = new Origin(sources.conf().toString(), 0);
    return parse(sources.text(sources.conf(), e -> new ConfException(origin, e)), sources);
  }

  /** Reads a conf from a stream, such as an archive's, with the same checks as a file's. */
  public static Setting read(InputStream in, Sources sources) throws IOException {
    var origin = new Origin(sources.conf().toString(), 0);
    return parse(sources.text(in, e -> new ConfException(origin, e)), sources);
  }

  /** Reads a conf from text, as if it stood in the working directory. */
  public static Setting parse(String text) {
    return parse(text, new Sources(Path.of("governor.conf")));
  }

  /** Reads a conf from text, as if it were the file that {@code sources} was started for. */
  public static Setting parse(String text, Sources sources) {
    try {
      var reading = new ConfFile(sources);
      Config whole = reading.parse(text, sources.conf(), "", 0);
      reading.substitutions.checkSize();
      return new Setting(sources, reading.outline, "", whole.resolve().root());
    } catch (ConfigException e) {
      throw syntaxError(e, sources);
    } catch (StackOverflowError e) {
      // The library resolves each substitution by recursion.
      throw new ConfException(
          new Origin(sources.conf().toString(), 0), "too long a chain of substitutions");
    }
  }

  private Config parse(String text, Path file, String under, int depth) {
    if (!sources.reserve(TOKEN_BYTES * Tokens.countIn(text))) {
      throw new ConfException(new Origin(file.toString(), 0), sources.tooLargeForHeap());
    }
    Iterator<Assignment> assignments =
        Assignments.in(text, file.toString(), under, substitutions).iterator();
    try {
      Config config =
          ConfigFactory.parseString(
              text,
              ConfigParseOptions.defaults()
                  .setSyntax(ConfigSyntax.CONF)
                  .setOriginDescription(file.toString())
                  .setIncluder(new Includer(file, assignments, depth)));
      assignments.forEachRemaining(outline::note);
      return config;
    } catch (ConfigException.Parse e) {
      throw Brackets.unclosedIn(text, file.toString())
          .filter(unclosed -> WANTS_CLOSING.matcher(String.valueOf(e.getMessage())).find())
          .orElseThrow(() -> e);
    }
  }

  /** The library's message quotes the text near the mistake, which may be a password. */
  private static ConfException syntaxError(ConfigException e, Sources sources) {
    if (e.origin() == null) {
      return new ConfException(new Origin(sources.conf().toString(), 0), "is not valid HOCON");
    }
    String problem = String.valueOf(e.getMessage()).replace(e.origin().description() + ": ", "");
    if (!(e instanceof ConfigException.UnresolvedSubstitution)) {
      problem =
          "not valid HOCON: "
              + problem
                  .replaceAll("(?s) ?\\((if you|Reserved).*", "")
                  .replaceAll("(?s)(Cannot concatenate).*", "$1 text with a list or a block")
                  .replaceAll("(?s)'.{2,}'", "…")
              + "; check braces, and put quotes around a value that has : $ * @ or the like";
    }
    return new ConfException(sources.origin(e.origin()), problem);
  }

  /** Includes files, which must exist, beside the file that names them; and nothing else. */
  private final class Includer
      implements ConfigIncluder, ConfigIncluderFile, ConfigIncluderURL, ConfigIncluderClasspath {
    private final Path from;
    private final Iterator<Assignment> assignments;
    private final int depth;

    Includer(Path from, Iterator<Assignment> assignments, int depth) {
      this.from = from;
      this.assignments = assignments;
      this.depth = depth;
    }

    @Override
    public ConfigObject include(ConfigIncludeContext context, String name) {
      Assignment include = nextInclude();
      if (depth == DEEPEST_INCLUDE || ++includes > MOST_INCLUDES) {
        throw mistake(
            include,
            "more than %d files, or nested more than %d deep"
                .formatted(MOST_INCLUDES, DEEPEST_INCLUDE));
      }
      Path file = locate(name, include);
      String text = sources.text(file, problem -> mistake(include, problem));
      return parse(text, file, include.key(), depth + 1).root();
    }

    @Override
    public ConfigObject includeFile(ConfigIncludeContext context, File file) {
      return include(context, file.getPath());
    }

    @Override
    public ConfigObject includeURL(ConfigIncludeContext context, URL url) {
      throw mistake(nextInclude(), "only files can be included");
    }

    @Override
    public ConfigObject includeResources(ConfigIncludeContext context, String name) {
      throw mistake(nextInclude(), "only files can be included");
    }

    @Override
    public ConfigIncluder withFallback(ConfigIncluder fallback) {
      return this;
    }

    private Path locate(String name, Assignment include) {
      try {
        Path withSuffix = from.resolveSibling(name + ".conf");
        return Files.exists(withSuffix) ? withSuffix : from.resolveSibling(name);
      } catch (InvalidPathException e) {
        throw mistake(include, "not a file's name: " + e.getReason());
      }
    }

    /** The library meets includes in the order written, so what came before is noted first. */
    private Assignment nextInclude() {
      Assignment next = assignments.next();
      for (; next.kind() != Kind.INCLUDE; next = assignments.next()) {
        outline.note(next);
      }
      return next;
    }

    private static ConfException mistake(Assignment include, String problem) {
      return new ConfException(include.origin(), "include: " + problem);
    }
  }
}
