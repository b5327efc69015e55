package dev.tidemark.lab;

import dev.tidemark.cli.terminal.Console;
import dev.tidemark.cli.terminal.Progress;
import dev.tidemark.job.settings.UserError;
import dev.tidemark.lab.prior.Pretraining;
import dev.tidemark.models.forecast.features.FeatureSet;
import dev.tidemark.models.forecast.network.Hyperparameters;
import dev.tidemark.models.forecast.network.Model;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "pretrain",
    description =
        "Trains the network's starting weights on synthetic workloads. The defaults give the weights that ship.")
final class PretrainCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Option(names = "--out", required = true, paramLabel = "FILE", description = "The file to write.")
  private Path out;

  @Option(
      names = "--updates",
      defaultValue = "50000",
      paramLabel = "N",
      description = "Batches to train on (default ${DEFAULT-VALUE}).")
  private int updates;

  @Option(
      names = "--seed",
      defaultValue = "1",
      paramLabel = "N",
      description = "The same seed gives the same weights (default ${DEFAULT-VALUE}).")
  private long seed;

  @Mixin private HyperparameterOptions hyperparameters;

  @Override
  public Integer call() {
    if (updates < 1) {
      throw new UserError("--updates must be at least 1.");
    }
    Hyperparameters sizes = hyperparameters.load();
    Console console = Console.of(spec);
    // Opened first, so that a wrong path doesn't cost the whole training.
    try (DataOutputStream file =
            new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(out)));
        Progress progress = console.progress("Training", updates)) {
      new Model(
              FeatureSet.SHIPPED, sizes, Pretraining.train(sizes, updates, seed, progress::advance))
          .write(file);
    } catch (IOException e) {
      throw UserError.of(out, e);
    }
    console.result("Wrote the weights to %s.", out);
    return 0;
  }
}
