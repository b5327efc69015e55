package dev.tidemark.operators.state;

import dev.tidemark.models.anomaly.Anomaly;
import dev.tidemark.models.anomaly.Finding;
import dev.tidemark.models.anomaly.Incidents;
import dev.tidemark.models.anomaly.PastExtremes;
import dev.tidemark.models.anomaly.Peers;
import dev.tidemark.models.batch.Arrivals;
import dev.tidemark.models.batch.Job;
import dev.tidemark.models.calibration.Calibrator;
import dev.tidemark.models.calibration.DistantForecasts;
import dev.tidemark.models.calibration.Forecast;
import dev.tidemark.models.calibration.PastErrors;
import dev.tidemark.models.capacity.Decision;
import dev.tidemark.models.capacity.Planner;
import dev.tidemark.models.features.History;
import dev.tidemark.models.features.LongMemory;
import dev.tidemark.models.features.SeriesMemory;
import dev.tidemark.models.learning.Cohort;
import dev.tidemark.models.learning.Draft;
import dev.tidemark.models.learning.Observation;
import dev.tidemark.models.network.Adam;
import dev.tidemark.models.network.Example;
import dev.tidemark.models.pool.PoolSum;
import dev.tidemark.models.rules.Archive;
import dev.tidemark.models.rules.Bank;
import dev.tidemark.models.series.CalendarEntry;
import dev.tidemark.models.series.Reading;
import dev.tidemark.models.series.Resampler;
import dev.tidemark.models.series.Sample;
import dev.tidemark.models.series.StepPoints;
import dev.tidemark.models.spot.Allocation;
import dev.tidemark.models.spot.Allocator;
import dev.tidemark.models.spot.News;
import dev.tidemark.models.storage.Lists;
import dev.tidemark.models.storage.StateVersion;
import dev.tidemark.models.thesis.RacannCohort;
import dev.tidemark.operators.anomaly.WatchOperator;
import dev.tidemark.operators.intake.Intake;
import dev.tidemark.operators.outlet.Outgoing;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/**
 * The codec registry: every format that the job stores or sends. All are at {@link
 * StateVersion#CURRENT}, and Flink migrates older state as it restores.
 */
public final class Formats {
  private static final Map<String, Format<?>> BY_NAME = new ConcurrentHashMap<>();

  public static final Format<Intake> INTAKE = define("intake", Intake::write, Intake::read);
  public static final Format<Sample> SAMPLE = define("sample", Sample::write, Sample::read);

  public static final Format<StepPoints> STEP_POINTS =
      define("step-points", StepPoints::write, StepPoints::read);

  public static final Format<Reading> READING = define("reading", Reading::write, Reading::read);
  public static final Format<Observation> OBSERVATION =
      define("observation", Observation::write, Observation::read);
  public static final Format<Draft> DRAFT = define("draft", Draft::write, Draft::read);
  public static final Format<Forecast> FORECAST =
      define("forecast", Forecast::write, Forecast::read);
  public static final Format<Outgoing> OUTGOING =
      define("outgoing", Outgoing::write, Outgoing::read);

  public static final Format<Held<Resampler>> RESAMPLER =
      held("resampler", Resampler::write, Resampler::read);
  public static final Format<Held<SeriesMemory>> SERIES =
      held("series", SeriesMemory::write, SeriesMemory::read);
  public static final Format<History.Chunk> CHUNK =
      define("history-chunk", History.Chunk::write, History.Chunk::read);

  public static final Format<LongMemory> LONG_MEMORY =
      define("long-memory", LongMemory::write, LongMemory::read);

  public static final Format<Held<Cohort>> COHORT = held("cohort", Cohort::write, Cohort::read);
  public static final Format<Adam> NETWORK_PART = define("network-part", Adam::write, Adam::read);
  public static final Format<Example> EXAMPLE = define("example", Example::write, Example::read);
  public static final Format<Held<Calibrator>> CALIBRATOR =
      held("calibrator", Calibrator::write, Calibrator::read);

  public static final Format<DistantForecasts> DISTANT_FORECASTS =
      define("distant-forecasts", DistantForecasts::write, DistantForecasts::read);

  public static final Format<Held<PoolSum>> POOL_SUM =
      held("pool-sum", PoolSum::write, PoolSum::read);
  public static final Format<Held<Planner>> PLANNER =
      held("planner", Planner::write, Planner::read);
  public static final Format<Decision> DECISION =
      define("decision", Decision::write, Decision::read);

  public static final Format<Held<WatchOperator.Armed>> WATCH =
      held("watch", WatchOperator.Armed::write, WatchOperator.Armed::read);

  public static final Format<PastExtremes> PAST_EXTREMES =
      define("past-extremes", PastExtremes::write, PastExtremes::read);

  public static final Format<Held<Peers>> PEERS = held("peers", Peers::write, Peers::read);
  public static final Format<Anomaly> ANOMALY = define("anomaly", Anomaly::write, Anomaly::read);

  public static final Format<Finding> FINDING = define("finding", Finding::write, Finding::read);

  public static final Format<Held<Incidents>> INCIDENTS =
      held("incidents", Incidents::write, Incidents::read);

  public static final Format<Held<Archive>> ARCHIVE =
      held("archive", Archive::write, Archive::read);
  public static final Format<Bank> BANK = define("bank", Bank::write, Bank::read);

  public static final Format<CalendarEntry> CALENDAR_ENTRY =
      define("calendar-entry", CalendarEntry::write, CalendarEntry::read);

  public static final Format<Job> JOB = define("job", Job::write, Job::read);
  public static final Format<Held<Arrivals>> ARRIVALS =
      held("arrivals", Arrivals::write, Arrivals::read);
  public static final Format<News> NEWS = define("news", News::write, News::read);
  public static final Format<Held<Allocator>> ALLOCATOR =
      held("allocator", Allocator::write, Allocator::read);
  public static final Format<Allocation> ALLOCATION =
      define("allocation", Allocation::write, Allocation::read);

  public static final Format<Held<RacannCohort>> RACANN =
      held("racann", RacannCohort::write, RacannCohort::read);
  public static final Format<Held<PastErrors>> PAST_ERRORS =
      held("past-errors", PastErrors::write, PastErrors::read);

  private Formats() {}

  static <T> Format<T> define(String name, Lists.Encoding<T> encoding, Lists.Decoding<T> decoding) {
    return register(
        new Format<>(
            name,
            encoding,
            IntStream.rangeClosed(1, StateVersion.CURRENT)
                .<Lists.Decoding<T>>mapToObj(
                    version -> in -> decoding.read(StateVersion.input(in, version)))
                .toList()));
  }

  static <T> Format<Held<T>> held(
      String name, Lists.Encoding<T> encoding, Lists.Decoding<T> decoding) {
    return define(name, (held, out) -> held.write(out, encoding), in -> Held.read(in, decoding));
  }

  static Collection<Format<?>> all() {
    return BY_NAME.values();
  }

  static <T> Format<T> register(Format<T> format) {
    BY_NAME.put(format.name(), format);
    return format;
  }

  @SuppressWarnings("unchecked") // A name is only ever stored beside values of its own format.
  static <T> Format<T> named(String name, int version) {
    Format<?> format = BY_NAME.get(name);
    if (format == null || version > format.version()) {
      throw new IllegalStateException(
          "The saved state holds version "
              + version
              + " of '"
              + name
              + "', which a later Tidemark wrote. Run that release, or restore an older savepoint.");
    }
    return (Format<T>) format;
  }
}
