package dev.tidemark.cli.commands;

import dev.tidemark.cli.demo.Demo;
import dev.tidemark.cli.inputs.files.BatchOptions;
import dev.tidemark.cli.inputs.files.InputOptions;
import dev.tidemark.cli.inputs.files.PreResampler;
import dev.tidemark.cli.inputs.files.SampleFiles;
import dev.tidemark.cli.terminal.Console;
import dev.tidemark.job.settings.Options;
import dev.tidemark.job.settings.Settings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "demo",
    description =
        "Starts Kafka and Flink on this machine, feeds them files or a synthetic fleet, and shows what comes out.")
final class DemoCommand extends SettingsCommand {

  @Parameters(
      arity = "0..*",
      paramLabel = "FILE",
      description = SampleFiles.HELP + " With none, a synthetic fleet is fed.")
  private List<Path> files = new ArrayList<>();

  @Option(names = "--exit", description = "Stop when the input is used up, rather than at Ctrl-C.")
  private boolean exit;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Save the output topics in this folder, as backtest does.")
  private @Nullable Path out;

  @Mixin private BatchOptions batch;
  @Mixin private InputOptions reading;

  @Override
  protected void run(Settings settings, Console console) throws Exception {
    Demo demo = new Demo(settings, console, exit, out);
    if (files.isEmpty() && !batch.hasJobs()) {
      demo.playSynthetic();
    } else {
      demo.play(
          PreResampler.plain(
              reading.read(files, batch, settings, console), settings.get(Options.STEP)));
    }
  }
}
