package dev.tidemark.cli;

import dev.tidemark.cli.kafka.TopicAdmin;
import dev.tidemark.cli.local.LocalKafka;
import dev.tidemark.cli.local.ResumableJob;
import dev.tidemark.cli.local.StateFolder;
import dev.tidemark.cli.prometheus.PrometheusCollector;
import dev.tidemark.cli.prometheus.PrometheusOptions;
import dev.tidemark.cli.prometheus.PrometheusSource;
import dev.tidemark.cli.serve.LiveState;
import dev.tidemark.cli.serve.OutputFollower;
import dev.tidemark.cli.serve.Server;
import dev.tidemark.cli.terminal.BackgroundTask;
import dev.tidemark.cli.terminal.Console;
import dev.tidemark.cli.terminal.StopSignal;
import dev.tidemark.job.settings.CalendarKeys;
import dev.tidemark.job.settings.Keys;
import dev.tidemark.job.settings.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "up",
    description =
        "Runs a broker, the job, collect and serve in this process, with everything kept under state.dir. Ctrl-C saves the state and stops.")
final class UpCommand implements Callable<Integer> {
  /** Unread records of this number take far less than the broker keeps, so none is deleted. */
  private static final long MOST_LAG = 1_000_000;

  @Spec private CommandSpec spec;

  @Mixin private PrometheusOptions prometheus;

  @Mixin private ServeOptions serving;

  @Mixin private InputChoice choice;

  @Mixin private SettingsOptions options;

  @Override
  public Integer call() throws Exception {
    Settings given =
        options
            .load()
            .withDefault(Keys.DELIVERY.key(), "at-least-once")
            .withInput(CalendarKeys.FORMAT);
    Console console = Console.of(spec);
    serving.check();
    String input = choice.ofFormat(given, Keys.OWN_FORMAT, "up");
    String topic = given.get(Keys.INPUT_TOPIC.of(input));
    Path folder = given.get(Keys.STATE_DIR);
    LiveState live = new LiveState(given);
    try (StateFolder state = new StateFolder(folder);
        Server server = serving.listen(live)) {
      PrometheusSource source = prometheus.connect(given, input, console);
      console.note("Starting Kafka and Flink...");
      try (StopSignal stop = StopSignal.listen();
          LocalKafka kafka = LocalKafka.durable(folder.resolve("kafka"), LocalKafka.freePorts())) {
        Settings settings = given.withKafka(kafka.address());
        console.result("Live page     %s%nKafka         %s", server.address(), kafka.address());
        try (TopicAdmin topics = new TopicAdmin(settings);
            ResumableJob job = new ResumableJob(state, settings, console)) {
          Map<String, Integer> partitions = topics.createAll();
          try (BackgroundTask collecting =
                  new BackgroundTask(
                      "collect",
                      new PrometheusCollector(
                              source,
                              settings,
                              topic,
                              console,
                              () -> topics.lagOf(topic) > MOST_LAG)
                          ::run);
              BackgroundTask following =
                  new BackgroundTask(
                      "serve", () -> OutputFollower.follow(settings, live, console, stop))) {
            job.run(partitions, stop, List.of(collecting, following));
          }
        }
      }
    }
    return 0;
  }
}
