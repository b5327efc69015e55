package dev.tidemark.models.forecast.network;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tidemark.models.forecast.features.FeatureLayout;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;

/**
 * What a set of weights belongs to. It is stored with the prior and with each cohort, and a cohort
 * whose spec differs from the running job's is retrained.
 *
 * @param prior a checksum of the pretrained weights
 */
public record ModelSpec(FeatureLayout layout, List<Integer> layerSizes, String prior) {
  /** The spec of state version 1, which stored none. */
  public static ModelSpec ofStateVersion1() {
    return parse(
        Uncheck.get(
            () ->
                IOUtils.toString(
                    requireNonNull(ModelSpec.class.getResource("state-1.spec")), UTF_8)));
  }

  /** What differs from an older spec, in words. */
  public String changesFrom(ModelSpec older) {
    return Stream.of(
            layout.equals(older.layout) ? "" : "inputs",
            layerSizes.equals(older.layerSizes) ? "" : "layer sizes",
            prior.equals(older.prior) ? "" : "prior")
        .filter(change -> !change.isEmpty())
        .collect(Collectors.joining(", "));
  }

  /** A line for each part: its name, and then its values. */
  public String text() {
    return line("prior", List.of(prior))
        + line("layers", layerSizes)
        + line("series", layout.seriesInputs())
        + line("horizon", layout.horizonInputs())
        + line("anchors", layout.anchors());
  }

  private static String line(String part, List<?> values) {
    return values.stream().map(Object::toString).collect(Collectors.joining(" ", part + " ", "\n"));
  }

  public static ModelSpec parse(String text) {
    List<List<String>> lines =
        text.lines().map(line -> Arrays.stream(line.split(" ", -1)).skip(1).toList()).toList();
    return new ModelSpec(
        new FeatureLayout(lines.get(2), lines.get(3), lines.get(4)),
        lines.get(1).stream().map(Integer::valueOf).toList(),
        lines.get(0).get(0));
  }
}
