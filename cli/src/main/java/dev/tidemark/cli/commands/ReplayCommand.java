package dev.tidemark.cli.commands;

import dev.tidemark.cli.inputs.files.BatchOptions;
import dev.tidemark.cli.inputs.files.InputOptions;
import dev.tidemark.cli.inputs.files.PreResampler;
import dev.tidemark.cli.inputs.files.SampleFiles;
import dev.tidemark.cli.inputs.files.SampleTable;
import dev.tidemark.cli.inputs.topics.InputProducer;
import dev.tidemark.cli.kafka.TopicAdmin;
import dev.tidemark.cli.terminal.Console;
import dev.tidemark.cli.terminal.Table;
import dev.tidemark.job.settings.Options;
import dev.tidemark.job.settings.Settings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "replay",
    description = "Sends history from files to the input topic, in time order.")
final class ReplayCommand extends SettingsCommand {

  @Parameters(arity = "0..*", paramLabel = "FILE", description = SampleFiles.HELP)
  private List<Path> files = new ArrayList<>();

  @Mixin private InputChoice choice;

  @Mixin private BatchOptions batch;
  @Mixin private InputOptions reading;

  @Override
  protected void run(Settings settings, Console console) {
    choice.check(settings);
    SampleTable table =
        PreResampler.plain(
            reading.read(files, batch, settings, console), settings.get(Options.STEP));
    Map<String, String> targets = new TreeMap<>();
    InputProducer.formatsOf(table)
        .forEach(
            format ->
                targets.put(
                    format,
                    settings.get(
                        Options.INPUT_TOPIC.of(choice.ofFormat(settings, format, "replay")))));
    try (TopicAdmin topics = new TopicAdmin(settings)) {
      targets.values().forEach(topics::partitionsOf);
    }
    try (InputProducer feed = new InputProducer(settings, targets)) {
      feed.send(table, console, () -> false);
    }
    console.result(
        "Sent %,d samples of %,d series%s to %s.",
        table.samples(),
        table.series().size(),
        batch.hasJobs() ? " and " + Table.whole(table.jobs().size()) + " jobs" : "",
        String.join(", ", targets.values()));
  }
}
