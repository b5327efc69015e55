package dev.tidemark.job.graph;

import dev.tidemark.job.settings.InsightKeys;
import dev.tidemark.job.settings.Keys;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.job.wire.AnomalyJson;
import dev.tidemark.models.anomaly.Anomaly;
import dev.tidemark.models.anomaly.Finding;
import dev.tidemark.models.anomaly.Vigilance;
import dev.tidemark.models.calibration.Forecast;
import dev.tidemark.models.pipeline.Routing;
import dev.tidemark.models.series.Reading;
import dev.tidemark.operators.anomaly.IncidentOperator;
import dev.tidemark.operators.anomaly.PeerOperator;
import dev.tidemark.operators.anomaly.WatchOperator;
import dev.tidemark.operators.forecast.Schedule;
import dev.tidemark.operators.state.Formats;
import dev.tidemark.operators.state.Room;
import java.util.List;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamUtils;

/** From forecasts and members' readings to anomalies. */
final class AnomalyStage {
  private AnomalyStage() {}

  static void anomalies(
      Settings settings,
      boolean history,
      DataStream<Forecast> forecasts,
      DataStream<Reading> members,
      OutputUnion outputs) {
    Vigilance vigilance = InsightKeys.vigilance(settings);
    Room room = settings.room();
    TypeInformation<Anomaly> type = Formats.ANOMALY.type(Anomaly.class);
    // Calibrate has the same key, so the forecasts are where they belong without another shuffle.
    DataStream<Anomaly> own =
        new OperatorSpec("Watch", "watch", "Finds episodes within each series")
            .of(
                DataStreamUtils.reinterpretAsKeyedStream(
                        forecasts, forecast -> Routing.seriesKey(forecast.reading()), Types.STRING)
                    .transform(
                        "Watch",
                        type,
                        new WatchOperator(vigilance, settings.schedule(), history, room)));

    DataStream<Anomaly> apart =
        new OperatorSpec(
                "Compare peers", "peers", "Finds members that stay far from the rest of their pool")
            .keyed(
                members,
                Routing::poolSeriesKey,
                type,
                new PeerOperator(vigilance, settings.get(Keys.STEP), room));
    DataStream<Anomaly> grouped =
        new OperatorSpec(
                "Group incidents", "incidents", "Gives episodes with one cause one incident")
            .keyed(
                findings(settings.schedule(), own, apart, forecasts),
                Routing::incidentKey,
                type,
                new IncidentOperator(vigilance, settings.get(Keys.STEP), room));
    outputs.write("anomalies", grouped, AnomalyJson::write);
  }

  private static DataStream<Finding> findings(
      Schedule schedule,
      DataStream<Anomaly> own,
      DataStream<Anomaly> apart,
      DataStream<Forecast> forecasts) {
    TypeInformation<Finding> type = Formats.FINDING.type(Finding.class);
    MapFunction<Anomaly, Finding> stamp =
        anomaly -> Finding.of(anomaly, schedule.stepOf(anomaly.series()));
    return OperatorSpec.union(
        List.of(
            new OperatorSpec("Stamp episodes", "stamp-episodes", "Gives each its step")
                .of(own.map(stamp, type)),
            new OperatorSpec("Stamp outliers", "stamp-outliers", "Gives each its step")
                .of(apart.map(stamp, type)),
            new OperatorSpec(
                    "Count members", "count-members", "Says how many members each pool has")
                .of(
                    OperatorSpec.only("headcounts", forecasts, Finding::hasHeadcount)
                        .map(Finding::headcountOf, type))));
  }
}
