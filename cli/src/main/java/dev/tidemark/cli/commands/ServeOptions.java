package dev.tidemark.cli.commands;

import dev.tidemark.cli.server.LiveState;
import dev.tidemark.cli.server.Server;
import dev.tidemark.job.settings.UserError;
import java.net.InetSocketAddress;
import java.util.Objects;
import picocli.CommandLine.Option;

/** The options of every command that serves the live page. */
final class ServeOptions {

  @Option(names = "--host", description = "The address to listen on. Default: ${DEFAULT-VALUE}.")
  private String host = "127.0.0.1";

  @Option(names = "--port", description = "0 picks a free one. Default: ${DEFAULT-VALUE}.")
  private int port = 8480;

  void check() {
    if (port < 0 || port > 65_535) {
      throw new UserError("--port must be from 0 to 65535.");
    }
  }

  Server listen(LiveState state) {
    return new Server(
        state,
        new InetSocketAddress(host, port),
        Objects.toString(System.getenv("TIDEMARK_TOKEN"), "").strip());
  }
}
