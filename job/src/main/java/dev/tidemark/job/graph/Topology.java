package dev.tidemark.job.graph;

import dev.tidemark.job.settings.Settings;
import dev.tidemark.models.capacity.Decision;
import dev.tidemark.models.forecast.calibration.Forecast;
import dev.tidemark.models.forecast.network.Model;
import dev.tidemark.models.pipeline.Routing;
import dev.tidemark.models.series.Reading;
import dev.tidemark.models.spot.allocation.Allocation;
import dev.tidemark.models.spot.allocation.InstanceCatalogue;
import dev.tidemark.operators.capacity.DecideOperator;
import dev.tidemark.operators.records.InputRecord;
import dev.tidemark.operators.records.OutputRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.util.function.SerializableSupplier;

/**
 * The job's topology, between whatever sources and sink it is given.
 *
 * @param forecasts every forecast, before any is left out or written as JSON
 * @param poolWarnings each a pool's name and a text
 * @param outgoing the records of every output
 */
public record Topology(
    DataStream<Forecast> forecasts,
    DataStream<Decision> decisions,
    DataStream<Tuple2<String, String>> poolWarnings,
    Optional<DataStream<Allocation>> allocations,
    DataStream<OutputRecord> outgoing) {

  /**
   * Builds the graph.
   *
   * @param inputs by name, each with timestamps and watermarks
   * @param catalogue if there are batch jobs
   * @param backtest whether the inputs are history. A job that goes on from its state reports no
   *     silence for the time between.
   */
  public static Topology of(
      Settings settings,
      Map<String, DataStream<InputRecord>> inputs,
      Optional<InstanceCatalogue> catalogue,
      boolean backtest,
      SerializableSupplier<Model> model) {
    OutputUnion union = new OutputUnion();
    IngestStage reception = IngestStage.of(settings, inputs, union);
    DataStream<Reading> members =
        OperatorSpec.only("members", reception.readings(), Routing::isMember);
    List<DataStream<Reading>> series =
        new ArrayList<>(
            List.of(
                OperatorSpec.only("entities", reception.readings(), Routing::isEntity),
                CapacityStage.pools(settings, members)));
    Optional<SpotStage> batching =
        catalogue.map(known -> new SpotStage(known, reception.jobsAndQuotes(), union));
    batching.ifPresent(stages -> series.add(stages.arrivals()));
    DataStream<Forecast> forecasts =
        ForecastStage.forecasts(settings, OperatorSpec.union(series), model, union);
    SingleOutputStreamOperator<Decision> decisions =
        CapacityStage.decisions(settings, forecasts, union);
    AnomalyStage.anomalies(
        settings,
        backtest,
        forecasts,
        OperatorSpec.only("peers", members, Routing::isEntity),
        union);
    RuleStage.rules(settings, forecasts, union);
    Optional<DataStream<Allocation>> allocations =
        batching.map(stages -> stages.allocations(forecasts, decisions, union));
    return new Topology(
        forecasts,
        decisions,
        decisions.getSideOutput(DecideOperator.WARNINGS),
        allocations,
        union.all());
  }

  /** Sends every output to a sink. */
  public DataStreamSink<OutputRecord> sinkTo(Sink<OutputRecord> sink) {
    return outgoing.sinkTo(sink).name("Outputs").uid("outputs");
  }
}
