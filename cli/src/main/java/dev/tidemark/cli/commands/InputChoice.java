package dev.tidemark.cli.commands;

import dev.tidemark.job.settings.Options;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.job.settings.UserError;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option of every command that writes to an input topic. */
final class InputChoice {
  @Option(
      names = "--input",
      paramLabel = "NAME",
      description = "Which input's topic, if the settings have several.")
  private @Nullable String input;

  void check(Settings settings) {
    if (input != null && !settings.inputs().contains(input)) {
      throw new UserError(
          "There is no input "
              + input
              + ". The settings have "
              + String.join(", ", settings.inputs())
              + ".");
    }
  }

  /** The name of the input that gets a command's records of a format. */
  String ofFormat(Settings settings, String format, String command) {
    check(settings);
    List<String> fitting =
        settings.inputs().stream()
            .filter(name -> settings.get(Options.INPUT_FORMAT.of(name)).equals(format))
            .toList();
    if (fitting.isEmpty()) {
      throw new UserError(
          "No input has the format "
              + format
              + ", which "
              + command
              + " writes. Add one with inputs.NAME.topic and inputs.NAME.format.");
    }
    String chosen = input != null && fitting.contains(input) ? input : fitting.get(0);
    if (fitting.size() > 1 && !chosen.equals(input)) {
      throw new UserError(
          "Choose one of the inputs with --input: " + String.join(", ", fitting) + ".");
    }
    return chosen;
  }
}
