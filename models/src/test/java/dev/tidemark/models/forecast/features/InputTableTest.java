package dev.tidemark.models.forecast.features;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** With -Dupdate, the manual's list of inputs is written. */
class InputTableTest {
  private static final Path MANUAL = Path.of("../docs/model.md");
  private static final String HEADER =
      "| group | of the series | of each horizon | anchors |\n|---|---|---|---|\n";

  @Test
  void theManualListsEveryInput() throws IOException {
    FeatureSet table = FeatureSet.SHIPPED;
    String list =
        Arrays.stream(FeatureGroup.values())
            .map(
                group ->
                    "| "
                        + group.label()
                        + " | "
                        + names(table.seriesInputs, group)
                        + " | "
                        + names(table.horizonInputs, group)
                        + " | "
                        + IntStream.range(0, Anchors.POINTS + Anchors.CURVES)
                            .filter(anchor -> Anchors.group(anchor) == group)
                            .mapToObj(Anchors::name)
                            .collect(Collectors.joining(", "))
                        + " |\n")
            .collect(Collectors.joining("", HEADER, ""));
    if (System.getProperty("update") != null) {
      Files.writeString(
          MANUAL,
          Files.readString(MANUAL).replaceFirst(Pattern.quote(HEADER) + "(\\|.*\n)*", list));
    }
    assertThat(Files.readString(MANUAL)).contains(list + "\n");
  }

  private static String names(List<Input> inputs, FeatureGroup group) {
    return inputs.stream()
        .filter(input -> input.group() == group)
        .map(Input::name)
        .collect(Collectors.joining(", "));
  }
}
