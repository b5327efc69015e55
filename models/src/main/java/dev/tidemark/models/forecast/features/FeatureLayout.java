package dev.tidemark.models.forecast.features;

import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** The names of the values in {@link Features}, in order. */
public record FeatureLayout(
    List<String> seriesInputs, List<String> horizonInputs, List<String> anchors) {
  public FeatureLayout {
    for (List<String> names : List.of(seriesInputs, horizonInputs, anchors)) {
      if (Set.copyOf(names).size() < names.size()) {
        throw new IllegalArgumentException("A name is used twice in " + names);
      }
    }
  }

  /** Converts features of an older layout to this one, by name. What they lack is unknown. */
  public UnaryOperator<Features> converterFrom(FeatureLayout older) {
    UnaryOperator<float[]> series = byName(older.seriesInputs, seriesInputs, 0);
    UnaryOperator<float[]> horizon = byName(older.horizonInputs, horizonInputs, 0);
    UnaryOperator<float[]> anchor = byName(older.anchors, anchors, Float.NaN);
    return features ->
        new Features(
            features.context(),
            features.last(),
            features.flags(),
            series.apply(features.inputs()),
            features.byHorizon().stream()
                .map(
                    atHorizon ->
                        new HorizonFeatures(
                            atHorizon.horizon(),
                            atHorizon.scale(),
                            horizon.apply(atHorizon.inputs()),
                            anchor.apply(atHorizon.anchors())))
                .toList());
  }

  private static UnaryOperator<float[]> byName(List<String> from, List<String> to, float unknown) {
    int[] sources = to.stream().mapToInt(from::indexOf).toArray();
    return old -> {
      float[] values = new float[sources.length];
      for (int i = 0; i < values.length; i++) {
        values[i] = sources[i] < 0 ? unknown : old[sources[i]];
      }
      return values;
    };
  }
}
