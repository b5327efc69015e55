package dev.tidemark.cli;

import dev.tidemark.cli.kafka.TopicAdmin;
import dev.tidemark.cli.serve.LiveState;
import dev.tidemark.cli.serve.OutputFollower;
import dev.tidemark.cli.serve.Server;
import dev.tidemark.cli.terminal.Console;
import dev.tidemark.cli.terminal.StopSignal;
import dev.tidemark.job.settings.Settings;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "serve",
    description =
        "Reads the output topics, and serves the live page, Prometheus metrics and JSON for autoscalers. With TIDEMARK_TOKEN in the environment, it asks for that as a bearer token.")
final class ServeCommand implements Callable<Integer> {

  @Spec private CommandSpec spec;

  @Mixin private ServeOptions serving;

  @Mixin private SettingsOptions options;

  @Override
  public Integer call() throws InterruptedException {
    Settings settings = options.load();
    Console console = Console.of(spec);
    serving.check();
    try (TopicAdmin topics = new TopicAdmin(settings)) {
      topics.requireOutputs();
    }
    LiveState state = new LiveState(settings);
    try (StopSignal stop = StopSignal.listen();
        Server server = serving.listen(state)) {
      console.result("Live page %s", server.address());
      OutputFollower.follow(settings, state, console, stop);
    }
    return 0;
  }
}
