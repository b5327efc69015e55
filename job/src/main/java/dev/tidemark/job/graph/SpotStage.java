package dev.tidemark.job.graph;

import dev.tidemark.job.records.AllocationRecord;
import dev.tidemark.job.records.RejectedRecord;
import dev.tidemark.models.calibration.Forecast;
import dev.tidemark.models.capacity.Decision;
import dev.tidemark.models.numeric.Curves;
import dev.tidemark.models.series.Kind;
import dev.tidemark.models.series.Reading;
import dev.tidemark.models.spot.Allocation;
import dev.tidemark.models.spot.Catalogue;
import dev.tidemark.models.spot.News;
import dev.tidemark.operators.batch.AllocateOperator;
import dev.tidemark.operators.batch.ArrivalsOperator;
import dev.tidemark.operators.intake.Intake;
import dev.tidemark.operators.state.ClosingOperator;
import dev.tidemark.operators.state.Formats;
import java.util.List;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;

/** From jobs to a series for each class, and from their forecasts to allocations. */
final class SpotStage {
  /** Classes share the market, so there is one plan and one key. It can never change. */
  private static final String KEY = "batch";

  private static final TypeInformation<News> NEWS = Formats.NEWS.type(News.class);

  private final Catalogue catalogue;
  private final SingleOutputStreamOperator<Reading> arrivals;

  SpotStage(Catalogue catalogue, DataStream<Intake> jobsAndQuotes, OutputUnion outputs) {
    this.catalogue = catalogue;
    arrivals =
        new OperatorSpec(
                "Arrivals", "arrivals", "Sorts jobs into classes, and counts each window's")
            .keyed(
                jobsAndQuotes,
                intake -> KEY,
                Formats.READING.type(Reading.class),
                new ArrivalsOperator(catalogue));
    outputs.write("late-jobs", arrivals.getSideOutput(ClosingOperator.LATE), RejectedRecord::write);
  }

  DataStream<Reading> arrivals() {
    return arrivals;
  }

  DataStream<Allocation> allocations(
      DataStream<Forecast> forecasts, DataStream<Decision> decisions, OutputUnion outputs) {
    Catalogue known = catalogue;
    DataStream<News> foreseen =
        new OperatorSpec("Foreseen arrivals", "foreseen-arrivals", "Keeps two quantiles")
            .of(
                OperatorSpec.only(
                        "arrivals",
                        forecasts,
                        forecast -> forecast.reading().series().kind() == Kind.ARRIVALS)
                    .map(SpotStage::foreseen, NEWS));
    DataStream<News> spare =
        new OperatorSpec("Spare units", "spare-units", "Keeps what a pool can do without")
            .of(
                OperatorSpec.only(
                        "lending pools", decisions, decision -> known.drawsOn(decision.pool()))
                    .map(
                        decision ->
                            new News.Spare(decision.time(), decision.pool(), decision.freeUnits()),
                        NEWS));
    DataStream<Allocation> allocations =
        new OperatorSpec("Allocate", "allocate", "Chooses the instances for each window")
            .keyed(
                OperatorSpec.union(
                    List.of(arrivals.getSideOutput(ArrivalsOperator.NEWS), foreseen, spare)),
                news -> KEY,
                Formats.ALLOCATION.type(Allocation.class),
                new AllocateOperator(catalogue));
    outputs.write("allocations", allocations, AllocationRecord::write);
    return allocations;
  }

  private static News foreseen(Forecast forecast) {
    float[] curve = forecast.horizons().get(0).curve();
    return new News.Foreseen(
        forecast.reading().time(),
        forecast.reading().series().name(),
        curve[Curves.P50],
        curve[Curves.P90],
        forecast.standing().warmingUp());
  }
}
