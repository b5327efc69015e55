package dev.tidemark.lab;

import dev.tidemark.cli.commands.SettingsCommand;
import dev.tidemark.cli.inputs.files.BatchOptions;
import dev.tidemark.cli.inputs.files.InputOptions;
import dev.tidemark.cli.inputs.files.SampleFiles;
import dev.tidemark.cli.inputs.files.SampleTable;
import dev.tidemark.cli.terminal.Console;
import dev.tidemark.cli.terminal.Progress;
import dev.tidemark.cli.terminal.Table;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.job.settings.UserError;
import dev.tidemark.lab.ablation.Ablation;
import dev.tidemark.models.forecast.features.FeatureSet;
import dev.tidemark.models.forecast.network.Hyperparameters;
import dev.tidemark.models.forecast.network.Model;
import dev.tidemark.models.series.DisplayFormat;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "ablate",
    description =
        "Forecasts files with parts of the learner switched off, to show what each is worth.")
final class AblateCommand extends SettingsCommand {

  @Parameters(arity = "1..*", paramLabel = "FILE", description = SampleFiles.HELP)
  private List<Path> files;

  @Option(
      names = "--prior",
      paramLabel = "FILE",
      description = "A prior from pretrain, in place of the shipped one.")
  private @Nullable Path prior;

  @Mixin private HyperparameterOptions hyperparameters;
  @Mixin private InputOptions reading;

  @Override
  protected void run(Settings settings, Console console) {
    Model model = model();
    SampleTable sampleTable = reading.read(files, new BatchOptions(), settings, console);
    Table table =
        new Table("loss over naive's", "all")
            .extend(settings.horizons().stream().map(Table::duration));
    try (Progress progress =
        console.progress("Forecasting", (long) Ablation.values().length * sampleTable.size())) {
      Arrays.stream(Ablation.values())
          .parallel()
          .map(
              ablation -> {
                List<String> cells = new ArrayList<>(List.of(ablation.label()));
                ablation
                    .run(sampleTable, settings, model, progress::advance)
                    .forEach(score -> cells.add(DisplayFormat.number(score.loss())));
                return cells;
              })
          .forEachOrdered(cells -> table.add().extend(cells.stream()));
    }
    table.print(console);
  }

  private Model model() {
    Hyperparameters varied = hyperparameters.load();
    if (prior == null) {
      if (!varied.layerSizes().equals(Hyperparameters.SHIPPED.layerSizes())) {
        throw new UserError(
            "Other layer sizes need their own prior: run pretrain with the same --vary, and name its file with --prior.");
      }
      return new Model(FeatureSet.SHIPPED, varied, Model.shipped().prior());
    }
    try {
      byte[] bytes = Files.readAllBytes(prior);
      if (!new String(bytes, StandardCharsets.ISO_8859_1).contains("\nlayers ")) {
        throw new UserError(prior + ": not a file that pretrain wrote.");
      }
      return Model.read(
          new DataInputStream(new ByteArrayInputStream(bytes)), FeatureSet.SHIPPED, varied);
    } catch (IOException e) {
      throw UserError.of(prior, e);
    } catch (IllegalArgumentException e) {
      throw new UserError(prior + ": " + e.getMessage());
    }
  }
}
