package dev.tidemark.job.graph;

import dev.tidemark.job.racann.Libraries;
import dev.tidemark.job.records.ForecastWriter;
import dev.tidemark.job.settings.Keys;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.models.calibration.Calibrator;
import dev.tidemark.models.calibration.Forecast;
import dev.tidemark.models.calibration.PastErrors;
import dev.tidemark.models.features.ThesisInputs;
import dev.tidemark.models.learning.Draft;
import dev.tidemark.models.learning.Observation;
import dev.tidemark.models.network.Model;
import dev.tidemark.models.pipeline.FeatureFunction;
import dev.tidemark.models.pipeline.Routing;
import dev.tidemark.models.series.Kind;
import dev.tidemark.models.series.Reading;
import dev.tidemark.operators.forecast.CalibrateOperator;
import dev.tidemark.operators.forecast.FeatureOperator;
import dev.tidemark.operators.forecast.LearnOperator;
import dev.tidemark.operators.forecast.RacannOperator;
import dev.tidemark.operators.state.Formats;
import dev.tidemark.operators.state.HeapBudget;
import java.util.Set;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.util.function.SerializableSupplier;

/** From readings of any kind to their forecasts. */
final class ForecastStage {
  private ForecastStage() {}

  static DataStream<Forecast> forecasts(
      Settings settings,
      DataStream<Reading> readings,
      SerializableSupplier<Model> model,
      OutputUnion outputs) {
    HeapBudget budget = settings.heapBudget();
    boolean racann = settings.get(Keys.MODEL).equals("racann");
    int shards = settings.get(Keys.SHARDS);
    DataStream<Observation> observations =
        new OperatorSpec(
                "Features",
                "features",
                "Keeps a week of each series, and makes the network's inputs")
            .keyed(
                readings,
                Routing::seriesKey,
                Formats.OBSERVATION.type(Observation.class),
                new FeatureOperator(
                    settings.pipeline(),
                    budget,
                    () ->
                        racann
                            ? ThesisInputs::features
                            : FeatureFunction.Extractor.of(model.get())));
    DataStream<Draft> drafts =
        new OperatorSpec(
                "Learn", "learn", "Trains a network for each cohort, and forecasts with it")
            .keyed(
                observations,
                observation ->
                    racann
                        ? observation.reading().series().cohort(shards)
                        : observation.cohort(shards),
                Formats.DRAFT.type(Draft.class),
                racann
                    ? new RacannOperator(Libraries.engines(), budget)
                    : new LearnOperator(budget, model));
    DataStream<Forecast> forecasts =
        new OperatorSpec("Calibrate", "calibrate", "Blends and calibrates each series' quantiles")
            .keyed(
                drafts,
                draft -> Routing.seriesKey(draft.reading()),
                Formats.FORECAST.type(Forecast.class),
                racann
                    ? new CalibrateOperator<>(Formats.PAST_ERRORS, PastErrors::new, budget)
                    : new CalibrateOperator<>(Formats.CALIBRATOR, Calibrator::new, budget));
    Set<Kind> kinds =
        switch (settings.get(Keys.OUTPUT_FORECASTS)) {
          case "all" -> Set.of(Kind.values());
          case "pools" -> Set.of(Kind.POOL);
          default -> Set.of();
        };
    outputs.write(
        "forecasts",
        OperatorSpec.only(
            "wanted forecasts",
            forecasts,
            forecast -> kinds.contains(forecast.reading().series().kind())),
        ForecastWriter.of(settings.get(Keys.QUANTILES), settings.horizons(), settings.policies())
            ::write);
    return forecasts;
  }
}
