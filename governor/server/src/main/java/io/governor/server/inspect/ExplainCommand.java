package io.governor.server.inspect;

import io.governor.core.client.Address;
import io.governor.core.http.PlainRequest;
import io.governor.runtime.Conf;
import io.governor.runtime.ConfSource;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code explain CONF METHOD URL}. */
@Command(
    name = "explain",
    description = "Shows what would apply to a request, with the conf line of each rule.")
@SuppressWarnings("NullAway.Init") // Picocli fills the fields.
public final class ExplainCommand implements Callable<Integer> {
  @Spec private CommandSpec command;
  @Mixin private OwnPools pools;

  @Option(
      names = "--from",
      paramLabel = "ADDRESS",
      defaultValue = "127.0.0.1",
      description = "Who connects. Default: ${DEFAULT-VALUE}")
  private String peer;

  @Option(
      names = {"-H", "--header"},
      paramLabel = "'NAME: VALUE'",
      description = "A header of the request. May be repeated.")
  private List<String> headers = new ArrayList<>();

  @Option(names = "--account", paramLabel = "NAME", description = "Who is signed in.")
  private @Nullable String account;

  @Parameters(index = "0", paramLabel = "CONF", description = "A conf file.")
  private Path conf;

  @Parameters(index = "1", paramLabel = "METHOD", description = "Such as GET.")
  private String method;

  @Parameters(index = "2", paramLabel = "URL", description = "Such as /items/7?view=full.")
  private String url;

  @Override
  public Integer call() {
    PlainRequest request = request();
    new Explanation(Conf.read(ConfSource.file(conf), pools.sizes()).policy(), request, account)
        .lines()
        .forEach(command.commandLine().getOut()::println);
    return 0;
  }

  private PlainRequest request() {
    if (!method.matches("[A-Za-z-]+")) {
      throw misuse("METHOD is a word such as GET, not " + method);
    }
    if (Address.parse(peer) == null) {
      throw misuse("--from takes an IP address, not " + peer);
    }
    PlainRequest request = Targets.request(method.toUpperCase(Locale.ROOT), url, peer, List.of());
    if (request == null) {
      throw misuse("URL starts with /, http:// or https://, unlike " + url);
    }
    for (String header : headers) {
      String[] parts = header.split(":", 2);
      if (parts.length < 2) {
        throw misuse("a header is written 'NAME: VALUE'");
      }
      String name = parts[0].strip();
      String value = parts[1].strip();
      if (name.equalsIgnoreCase("Content-Length") && !value.matches("\\d{1,18}")) {
        throw misuse("Content-Length is a number of bytes, not " + value);
      }
      request = request.with(name, value);
    }
    return request;
  }

  private ParameterException misuse(String problem) {
    return new ParameterException(command.commandLine(), problem);
  }
}
