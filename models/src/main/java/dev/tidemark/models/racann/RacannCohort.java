package dev.tidemark.models.racann;

import static java.util.Objects.requireNonNull;

import dev.tidemark.models.explain.Explanation;
import dev.tidemark.models.forecast.learning.FeatureAttribution;
import dev.tidemark.models.forecast.learning.FeatureRecord;
import dev.tidemark.models.forecast.learning.RawForecast;
import dev.tidemark.models.numeric.QuantileGrid;
import dev.tidemark.models.series.SeriesKey;
import dev.tidemark.models.storage.Codecs;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * A cohort that forecasts with a RACANN for each horizon. Until one is trained, it forecasts the
 * last value.
 */
public final class RacannCohort {
  private final Map<String, RacannTrainer> horizons = new TreeMap<>();
  private long steps;

  static float[] inputs(FeatureRecord observation, int horizon) {
    return observation.features().byHorizon().stream()
        .filter(atHorizon -> atHorizon.horizon() == horizon)
        .findFirst()
        .orElseThrow()
        .inputs();
  }

  static float whole(FeatureRecord observation) {
    return observation.features().inputs()[0];
  }

  /** How many steps have had data. */
  public long steps() {
    return steps;
  }

  /**
   * Learns from a step, and then forecasts from it. A raw forecast's curve is flat, at its one
   * value.
   *
   * @param observations with the thesis's inputs, in any order; sorted in place
   */
  public void advance(
      List<FeatureRecord> observations, RacannBackend backend, Consumer<RawForecast> out) {
    observations.sort(FeatureRecord.BY_SERIES);
    steps++;
    Map<Integer, List<FeatureRecord>> byHorizon = new TreeMap<>();
    observations.forEach(
        featureRecord ->
            featureRecord
                .features()
                .byHorizon()
                .forEach(
                    atHorizon ->
                        byHorizon
                            .computeIfAbsent(atHorizon.horizon(), unused -> new ArrayList<>())
                            .add(featureRecord)));
    Map<SeriesKey, List<float[]>> curves = new HashMap<>();
    Map<SeriesKey, Explanation> explanations = new HashMap<>();
    byHorizon.forEach(
        (horizon, ofHorizon) -> {
          Optional<RacannWeights> assembled =
              horizons
                  .computeIfAbsent(horizon.toString(), unused -> new RacannTrainer())
                  .advance(ofHorizon, horizon, backend);
          Optional<float[]> shares =
              assembled.map(
                  weights ->
                      backend.predict(
                          weights,
                          ofHorizon.stream()
                              .map(featureRecord -> inputs(featureRecord, horizon))
                              .toArray(float[][]::new)));
          for (int i = 0; i < ofHorizon.size(); i++) {
            FeatureRecord featureRecord = ofHorizon.get(i);
            float[] curve = new float[QuantileGrid.KNOTS];
            Arrays.fill(
                curve,
                shares.isPresent()
                    ? shares.get()[i] * whole(featureRecord)
                    : featureRecord.features().last());
            curves
                .computeIfAbsent(featureRecord.reading().series(), unused -> new ArrayList<>())
                .add(curve);
            if (assembled.isPresent()
                && FeatureAttribution.isChosen(featureRecord, observations.size())
                && featureRecord
                        .features()
                        .byHorizon()
                        .get(FeatureAttribution.horizonIndex(featureRecord))
                        .horizon()
                    == horizon) {
              explanations.put(
                  featureRecord.reading().series(),
                  FiniteDifferenceAttribution.explain(
                      inputs(featureRecord, horizon),
                      rows -> backend.predict(assembled.get(), rows)));
            }
          }
        });
    observations.forEach(
        featureRecord ->
            out.accept(
                RawForecast.of(
                    featureRecord,
                    requireNonNull(curves.get(featureRecord.reading().series())),
                    explanations.getOrDefault(
                        featureRecord.reading().series(), Explanation.NONE))));
  }

  public void write(DataOutput out) throws IOException {
    Codecs.writeMap(out, horizons, RacannTrainer::write);
    out.writeLong(steps);
  }

  public static RacannCohort read(DataInput in) throws IOException {
    RacannCohort cohort = new RacannCohort();
    cohort.horizons.putAll(Codecs.readMap(in, RacannTrainer::read));
    cohort.steps = in.readLong();
    return cohort;
  }
}
