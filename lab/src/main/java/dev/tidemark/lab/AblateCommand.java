package dev.tidemark.lab;

import dev.tidemark.cli.SettingsOptions;
import dev.tidemark.cli.files.BatchOptions;
import dev.tidemark.cli.files.InputOptions;
import dev.tidemark.cli.files.SampleFiles;
import dev.tidemark.cli.files.SampleTable;
import dev.tidemark.cli.terminal.Console;
import dev.tidemark.cli.terminal.Progress;
import dev.tidemark.cli.terminal.Table;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.job.settings.UserError;
import dev.tidemark.lab.ablation.Ablation;
import dev.tidemark.models.features.FeatureSet;
import dev.tidemark.models.network.Hyperparameters;
import dev.tidemark.models.network.Model;
import dev.tidemark.models.series.Words;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "ablate",
    description =
        "Forecasts files with parts of the learner switched off, to show what each is worth.")
final class AblateCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(arity = "1..*", paramLabel = "FILE", description = SampleFiles.HELP)
  private List<Path> files;

  @Option(
      names = "--prior",
      paramLabel = "FILE",
      description = "A prior from pretrain, in place of the shipped one.")
  private @Nullable Path prior;

  @Mixin private HyperparameterOptions hyperparameters;
  @Mixin private InputOptions reading;
  @Mixin private SettingsOptions options;

  @Override
  public Integer call() {
    Settings settings = options.load();
    Model model = model();
    Console console = Console.of(spec);
    SampleTable sampleTable = reading.read(files, new BatchOptions(), settings, console);
    List<String> headings = new ArrayList<>(List.of("loss over naive's", "all"));
    settings.horizons().forEach(horizon -> headings.add(Table.duration(horizon)));
    Table table = new Table(headings);
    try (Progress progress =
        console.progress("Forecasting", (long) Ablation.values().length * sampleTable.size())) {
      Arrays.stream(Ablation.values())
          .parallel()
          .map(
              ablation -> {
                List<String> cells = new ArrayList<>(List.of(ablation.label()));
                ablation
                    .run(sampleTable, settings, model, progress::advance)
                    .forEach(score -> cells.add(Words.number(score.loss())));
                return cells;
              })
          .forEachOrdered(table::add);
    }
    table.print(console);
    return 0;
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
