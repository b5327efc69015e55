package dev.tidemark.operators.state;

import dev.tidemark.models.ForecastFixture;
import dev.tidemark.models.anomaly.Anomaly;
import dev.tidemark.models.anomaly.Finding;
import dev.tidemark.models.anomaly.Incidents;
import dev.tidemark.models.anomaly.Peers;
import dev.tidemark.models.anomaly.Vigilance;
import dev.tidemark.models.anomaly.Watch;
import dev.tidemark.models.batch.Arrivals;
import dev.tidemark.models.batch.Flow;
import dev.tidemark.models.batch.Job;
import dev.tidemark.models.batch.JobClass;
import dev.tidemark.models.calibration.Calibrator;
import dev.tidemark.models.calibration.Forecast;
import dev.tidemark.models.calibration.PastErrors;
import dev.tidemark.models.capacity.Planner;
import dev.tidemark.models.capacity.PodRates;
import dev.tidemark.models.capacity.Policies;
import dev.tidemark.models.capacity.Policy;
import dev.tidemark.models.capacity.Unit;
import dev.tidemark.models.features.FeatureLayout;
import dev.tidemark.models.features.FeatureSet;
import dev.tidemark.models.features.History;
import dev.tidemark.models.features.SeriesMemory;
import dev.tidemark.models.features.ThesisInputs;
import dev.tidemark.models.features.Timeline;
import dev.tidemark.models.learning.Cohort;
import dev.tidemark.models.learning.Observation;
import dev.tidemark.models.network.Example;
import dev.tidemark.models.network.Hyperparameters;
import dev.tidemark.models.network.Model;
import dev.tidemark.models.network.ModelSpec;
import dev.tidemark.models.network.Network;
import dev.tidemark.models.pipeline.FeatureFunction;
import dev.tidemark.models.pipeline.LearnFunction;
import dev.tidemark.models.pipeline.PipelineConfig;
import dev.tidemark.models.pool.PoolSum;
import dev.tidemark.models.rules.Archive;
import dev.tidemark.models.rules.Factor;
import dev.tidemark.models.rules.Thresholds;
import dev.tidemark.models.series.Basis;
import dev.tidemark.models.series.CalendarEntry;
import dev.tidemark.models.series.Exclusions;
import dev.tidemark.models.series.Kind;
import dev.tidemark.models.series.MemberStatus;
import dev.tidemark.models.series.Meter;
import dev.tidemark.models.series.Owner;
import dev.tidemark.models.series.Point;
import dev.tidemark.models.series.Reading;
import dev.tidemark.models.series.Resampler;
import dev.tidemark.models.series.Sample;
import dev.tidemark.models.series.SeriesKey;
import dev.tidemark.models.series.StepPoints;
import dev.tidemark.models.series.StepSummary;
import dev.tidemark.models.series.Traits;
import dev.tidemark.models.series.Utilization;
import dev.tidemark.models.simulation.InMemoryPipeline;
import dev.tidemark.models.spot.Allocator;
import dev.tidemark.models.spot.Annealing;
import dev.tidemark.models.spot.Catalogue;
import dev.tidemark.models.spot.News;
import dev.tidemark.models.spot.Offer;
import dev.tidemark.models.spot.Preferences;
import dev.tidemark.models.storage.Shelf;
import dev.tidemark.models.thesis.Assembly;
import dev.tidemark.models.thesis.Engine;
import dev.tidemark.models.thesis.RacannCohort;
import dev.tidemark.operators.anomaly.WatchOperator;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Values of every stored format, from a run in which each stored field takes more than one value.
 */
final class StateSamples {
  private static final long HOUR = 3_600_000;
  private static final long START = Instant.parse("2025-03-29T00:00:00Z").toEpochMilli();
  private static final int STEPS = 130;

  /** Gets each value while it is live. */
  interface Visitor {
    <T> void visit(Format<T> format, T value);
  }

  private final Visitor visitor;
  private final Random random = new Random(1);

  private StateSamples(Visitor visitor) {
    this.visitor = visitor;
  }

  static void visitAll(Visitor visitor) {
    StateSamples samples = new StateSamples(visitor);
    samples.metrics();
    samples.pods();
    samples.overhead();
    samples.incidents();
    samples.halfHours();
    samples.retraining();
    samples.racann();
    samples.batchJobs();
  }

  private <T> void held(Format<Held<T>> format, T state) {
    visitor.visit(format, new Held<>(state, random.nextLong()));
  }

  /** A window with a factor, and one a day later without. */
  private static CalendarEntry entry(int number) {
    long from = START + (24 * number + 22) * HOUR;
    return new CalendarEntry(
        "entry" + number,
        from,
        from + 3 * HOUR,
        "*".repeat(1 + number),
        number,
        90 + number,
        0.9 + number / 100.0,
        number == 0 ? 2 : Double.NaN,
        "event" + number,
        "US".repeat(number),
        "author" + number,
        "reason" + number);
  }

  private static Reading underCalendar(Reading reading) {
    return reading.series().name().startsWith("host")
        ? reading.under(List.of(entry(0), entry(1)))
        : reading;
  }

  private static InMemoryPipeline pipeline() {
    Policy policy =
        new Policy(
            0.98,
            2,
            new Unit(Double.NaN, Map.of(), 100, 250, 1),
            1,
            0,
            new Policy.Limits(0, 100, 100),
            Duration.ofHours(3),
            Duration.ofHours(1),
            Duration.ofHours(3),
            List.of("cpu", "memory"),
            Double.NaN,
            new PodRates(Double.NaN, Double.NaN, Double.NaN, Double.NaN));
    return new InMemoryPipeline(
        new PipelineConfig(
            Duration.ofHours(1),
            ZoneOffset.UTC,
            List.of(Duration.ofHours(1), Duration.ofHours(6)),
            1,
            new Policies(List.of(), policy),
            new Exclusions(
                List.of(new Exclusions.Window(START + 30 * HOUR, START + 31 * HOUR, "*"))),
            new Vigilance(1, true, true, 0.05, Duration.ofHours(1))),
        Model.shipped(),
        LearnFunction.State::inMemory,
        StateSamples::underCalendar);
  }

  private void metrics() {
    InMemoryPipeline pipeline = pipeline();
    Map<String, Archive> archives = new TreeMap<>();
    for (int step = 0; step < STEPS; step++) {
      List<Sample> samples = samples(step);
      samples.forEach(sample -> visitor.visit(Formats.SAMPLE, sample));
      StepPoints points = new StepPoints(samples.get(step % samples.size()));
      samples.subList(0, 1 + 2 * (step % 2)).forEach(sample -> points.add(sample.point()));
      visitor.visit(Formats.STEP_POINTS, points);
      InMemoryPipeline.Results results = pipeline.advance(START + step * HOUR, samples);
      results.anomalies().stream()
          .filter(Anomaly::open)
          .forEach(anomaly -> visitor.visit(Formats.FINDING, Finding.of(anomaly, HOUR)));
      for (Forecast forecast : results.forecasts()) {
        if (Finding.hasHeadcount(forecast)) {
          visitor.visit(Formats.FINDING, Finding.headcountOf(forecast));
        }
        visitor.visit(
            Formats.FORECAST,
            new Forecast(
                forecast.reading(),
                forecast.context(),
                forecast.standing(),
                forecast.horizons(),
                forecast
                    .explanation()
                    .with(Factor.daytime(forecast.reading().time(), ZoneOffset.UTC))));
        visitor.visit(Formats.READING, forecast.reading());
        if (forecast.teachesRules() && step % 12 == 10) {
          Archive archive =
              archives.computeIfAbsent(
                  forecast.reading().series().resource(), unused -> new Archive());
          long dayEnd = archive.add(forecast.reading(), forecast.explanation(), ZoneOffset.UTC);
          held(Formats.ARCHIVE, archive);
          if (step % 24 == 22) {
            archive.close(dayEnd, new Thresholds(0.6, 0.2, 1, 0.02, 0.15, 5));
          }
        }
      }
      if (step % 3 == 0) {
        pipeline.states().forEach(this::visitState);
      }
    }
    visitor.visit(
        Formats.READING,
        new Reading(
            SeriesKey.entity("a", "cpu"),
            0,
            1,
            1,
            0,
            Traits.NONE,
            new Basis(0, 0, 1, 0, false),
            Utilization.UNKNOWN,
            List.of()));
  }

  /** Hosts that spike, shift, fall silent and leave, a late joiner, and a counter. */
  private List<Sample> samples(int step) {
    long time = START + step * HOUR;
    List<Sample> samples = new ArrayList<>();
    for (int host = 0; host < 7; host++) {
      boolean silent =
          (host >= 2 && host <= 4 && step > 59 && step < 70)
              || (host == 5 && step > 40)
              || (host == 6 && step < 51);
      double value =
          10
              + 3 * Math.sin(step / 3.8)
              + random.nextDouble()
              + (host == 0 && step > 80 ? 70 : 0)
              + (host == 1 && step % 24 == 9 && step > 24 ? step : 0)
              - (host == 3 && step > 90 ? 14 : 0);
      if (!silent) {
        samples.add(
            Sample.of(
                SeriesKey.entity("host-" + host, "cpu"),
                time + host,
                value,
                new Traits(100 + host, "web", Map.of("rack", "r" + host), MemberStatus.UNKNOWN)));
      }
    }
    if (step % 2 == 0) {
      samples.add(
          Sample.of(
              SeriesKey.entity("db", "memory"),
              time,
              step < 20 ? 7 : step,
              new Traits(200, "db", Map.of(), MemberStatus.UNKNOWN)));
    }
    for (int part = 0; part < 2; part++) {
      Meter meter =
          new Meter(new Meter.Line(2, 1), Meter.Line.SAME, true, true, 1, 2, Meter.Role.PART);
      samples.add(
          new Sample(
              SeriesKey.entity("edge", "network"),
              new Point(time, "eth" + part, 1000.0 * step, meter, Traits.NONE, "", null)));
    }
    return samples;
  }

  /** Pods in two clusters that start, saturate, leave, lose their traffic and then vanish. */
  private void pods() {
    InMemoryPipeline pipeline = pipeline();
    for (int step = 0; step < 60; step++) {
      List<Sample> samples = new ArrayList<>();
      int count = step < 36 ? 3 + step % 5 : step < 44 ? 2 : step < 50 ? 1 : 0;
      for (int pod = 0; pod < count; pod++) {
        samples.addAll(pod(step, pod, count));
      }
      samples.forEach(sample -> visitor.visit(Formats.SAMPLE, sample));
      InMemoryPipeline.Results results = pipeline.advance(START + step * HOUR, samples);

      results.forecasts().stream()
          .filter(Finding::hasHeadcount)
          .forEach(pool -> visitor.visit(Formats.FINDING, Finding.headcountOf(pool)));
      results
          .forecasts()
          .forEach(
              forecast -> visitor.visit(Formats.SAMPLE, StepSummary.sampleOf(forecast.reading())));
      pipeline
          .states()
          .filter(state -> !(state instanceof LearnFunction.State))
          .forEach(this::visitState);
    }
  }

  /**
   * Hosts in no pool that leak at two paces, fall silent together again and again, and have a dead
   * day.
   */
  private void incidents() {
    InMemoryPipeline pipeline = pipeline();
    for (int step = 0; step < 230; step++) {
      List<Sample> samples = new ArrayList<>();
      for (int host = 0; host < 3 && !(step > 100 && step < 150 && step % 10 < 5); host++) {
        samples.add(
            Sample.of(
                SeriesKey.entity("edge" + host, "cpu"),
                START + step * HOUR,
                10 + random.nextDouble(),
                Traits.NONE));
      }
      samples.add(
          Sample.of(
              SeriesKey.entity("shop", "cpu"),
              START + step * HOUR,
              step % 24 > 8 && step < 216 ? 50 + random.nextDouble() : 5,
              Traits.NONE));
      for (int pace = 1; pace <= 2; pace++) {
        samples.add(
            Sample.of(
                SeriesKey.entity("leak" + pace, "memory"),
                START + step * HOUR,
                pace * step,
                new Traits(250 * pace, null, Map.of(), MemberStatus.UNKNOWN)));
      }
      pipeline.advance(START + step * HOUR, samples);
      pipeline
          .states()
          .filter(state -> state instanceof Watch || state instanceof Incidents)
          .forEach(this::visitState);
    }
  }

  private void halfHours() {
    InMemoryPipeline pipeline =
        ForecastFixture.pipeline(
            Duration.ofMinutes(30),
            ZoneOffset.UTC,
            ForecastFixture.MODEL,
            LearnFunction.State::inMemory,
            4,
            48);
    Watch watch = new Watch();
    for (int step = 0; step < 4; step++) {
      watch.observe(
          pipeline
              .forecast(
                  List.of(
                      Sample.of(
                          SeriesKey.entity("a", "cpu"),
                          START + step * HOUR / 2,
                          step,
                          Traits.NONE)))
              .get(0),
          new Vigilance(1, true, true, 0.05, Duration.ofHours(1)),
          Exclusions.NONE,
          ZoneOffset.UTC,
          anomaly -> {});
      visitState(watch);
      visitState(pipeline.stateOf(SeriesKey.entity("a", "cpu"), Calibrator.class));
    }
  }

  /** Hosts of which each uses a fifth of its capacity by existing. */
  private void overhead() {
    InMemoryPipeline pipeline = pipeline();
    for (int step = 0; step < 50; step++) {
      long time = START + step * HOUR;
      int count = 3 + step / 2;
      pipeline.advance(
          time,
          IntStream.range(0, count)
              .mapToObj(
                  host ->
                      Sample.of(
                          SeriesKey.entity("host" + host, "cpu"),
                          time,
                          0.2 + 2.0 / count,
                          new Traits(1, "hosts", Map.of(), MemberStatus.UNKNOWN)))
              .toList());
      pipeline
          .states()
          .filter(state -> state instanceof Planner || state instanceof Calibrator)
          .forEach(this::visitState);
    }
    visitor.visit(Formats.CALENDAR_ENTRY, entry(1));
  }

  private static List<Sample> pod(int step, int number, int count) {
    long time = START + step * HOUR;
    Owner owner =
        new Owner(
            step < 3 ? "" : "Deployment",
            "shop" + step / 40,
            "web" + step / 40,
            step < 10 ? "c" + number : "east");
    SeriesKey cpu =
        new SeriesKey(Kind.MEMBER, "pod-" + (number < 3 ? number : number + step / 5 * 10), "cpu");
    SeriesKey memory = new SeriesKey(Kind.MEMBER, cpu.name(), step / 20 == 1 ? "heap" : "memory");
    Traits traits = new Traits(Double.NaN, "pods", Map.of(), MemberStatus.ownedBy(owner));
    double use =
        step == 27
            ? 0.01
            : step / 3 == 5
                ? 2
                : number == count - 1 && step % 2 == 0 ? 1.9 : step >= 36 ? 0.7 : 3.0 / count;
    String container = step < 20 ? "app" : step < 34 ? "main" : "server";
    return List.of(
        new Sample(cpu, new Point(time, "use", use, Meter.PLAIN, traits, container, null)),
        new Sample(
            cpu, new Point(time, "request", 1, Meter.CAPACITY, Traits.NONE, container, null)),
        new Sample(
            cpu,
            new Point(time, "limit", 2, Meter.of(Meter.Role.LIMIT), Traits.NONE, container, null)),
        new Sample(
            cpu,
            new Point(
                time,
                "ready",
                number < 6 ? 1 : 0,
                Meter.of(Meter.Role.READY),
                Traits.NONE,
                "",
                null)),
        new Sample(cpu, new Point(time, "owner", 1, Meter.of(Meter.Role.OWNER), traits, "", null)),
        new Sample(
            memory, new Point(time, "use", 2 + step / 20, Meter.PLAIN, traits, container, null)),
        new Sample(
            memory,
            new Point(
                time, "request", 1 + step / 20, Meter.CAPACITY, Traits.NONE, container, null)));
  }

  private void visitState(Object state) {
    if (state instanceof Resampler resampler) {
      held(Formats.RESAMPLER, resampler);
    } else if (state instanceof SeriesMemory memory) {
      visitSeries(memory);
    } else if (state instanceof LearnFunction.State learner) {
      visitLearner(learner);
    } else if (state instanceof Calibrator calibrator) {
      Calibrator apart = copy(Formats.CALIBRATOR, calibrator);
      visitor.visit(
          Formats.DISTANT_FORECASTS,
          Formats.DISTANT_FORECASTS.serializer().copy(apart.takeSlowPartIfChanged().orElseThrow()));
      held(Formats.CALIBRATOR, copy(Formats.CALIBRATOR, apart));
      held(Formats.CALIBRATOR, calibrator);
    } else if (state instanceof Watch watch) {
      Watch apart = copy(watch);
      visitor.visit(Formats.PAST_EXTREMES, apart.takeSlowPartIfChanged().orElseThrow());
      held(Formats.WATCH, armed(copy(apart)));
      held(Formats.WATCH, armed(watch));
    } else if (state instanceof Peers peers) {
      held(Formats.PEERS, peers);
    } else if (state instanceof Incidents incidents) {
      held(Formats.INCIDENTS, incidents);
    } else if (state instanceof PoolSum sum) {
      held(Formats.POOL_SUM, sum);
    } else {
      held(Formats.PLANNER, (Planner) state);
    }
  }

  /** The operator's own fields are given random values. */
  private WatchOperator.Armed armed(Watch watch) {
    WatchOperator.Armed armed = new WatchOperator.Armed(watch);
    FieldWalker.set(armed, "timer", random.nextLong());
    FieldWalker.set(armed, "expiry", random.nextLong());
    FieldWalker.set(armed, "history", random.nextBoolean());
    return armed;
  }

  private void visitSeries(SeriesMemory memory) {
    memory
        .history()
        .save(
            new Shelf<>() {
              @Override
              public History.Chunk get(long number) {
                throw new UnsupportedOperationException();
              }

              @Override
              public void put(long number, History.Chunk chunk) {
                visitor.visit(Formats.CHUNK, chunk);
              }

              @Override
              public void remove(long number) {}
            });
    FieldWalker.set(memory, "fromStateVersion1", random.nextBoolean());
    SeriesMemory apart = copy(Formats.SERIES, memory);
    visitor.visit(Formats.LONG_MEMORY, apart.takeSlowPartIfChanged().orElseThrow());
    held(Formats.SERIES, copy(Formats.SERIES, apart));
    held(Formats.SERIES, memory);
  }

  private static Watch copy(Watch watch) {
    return (Watch) FieldWalker.get(copy(Formats.WATCH, new WatchOperator.Armed(watch)), "watch");
  }

  private static <M> M copy(Format<Held<M>> format, M memory) {
    return format.serializer().copy(new Held<>(memory, 0)).memory;
  }

  private void visitLearner(LearnFunction.State learner) {
    held(Formats.COHORT, learner.cohort());
    Optional.ofNullable(learner.cohort().parts().get("MARCH"))
        .ifPresent(part -> visitor.visit(Formats.NETWORK_PART, part));
    Optional.ofNullable(learner.examples().get(learner.cohort().steps()))
        .ifPresent(example -> visitor.visit(Formats.EXAMPLE, example));
  }

  /** A cohort with a small replay buffer, whose model changes. */
  private void retraining() {
    Hyperparameters small =
        Hyperparameters.SHIPPED.with("replayCapacity", 10).with("seriesUnits", 4);
    FeatureLayout other = new FeatureLayout(List.of("a"), List.of("b"), List.of("c"));
    Cohort cohort = new Cohort();
    Shelf<Example> examples = Shelf.inMemory();
    for (Model model :
        List.of(
            Model.shipped(),
            new Model(
                FeatureSet.SHIPPED,
                small,
                Network.untrained(1, FeatureSet.SHIPPED.layout(), small)))) {
      InMemoryPipeline pipeline =
          ForecastFixture.pipeline(
              Duration.ofHours(1),
              ZoneOffset.UTC,
              model,
              () -> new LearnFunction.State(cohort, examples),
              1);
      for (int step = 0; step < 12; step++) {
        pipeline.forecast(samples((int) cohort.steps()));
        held(Formats.COHORT, cohort);
      }
    }
    for (int hours = 1; hours <= 2; hours++) {
      Cohort begun = new Cohort();
      Reading reading =
          new Reading(
              SeriesKey.entity("a", "cpu"),
              START,
              hours * HOUR,
              1,
              1,
              Traits.NONE,
              new Basis(START, START, 1, 0, false),
              Utilization.UNKNOWN,
              List.of());
      SeriesMemory memory = new SeriesMemory();
      Timeline timeline = new Timeline(reading.length(), ZoneOffset.UTC);
      memory.observe(timeline, reading.step() - 1, 0, new int[] {1}, Kind.ENTITY);
      memory.observe(timeline, reading, new int[] {1});
      begun.forecast(
          new ArrayList<>(
              Collections.nCopies(
                  hours, new Observation(reading, FeatureSet.SHIPPED.of(timeline, memory), true))),
          Model.shipped(),
          examples,
          draft -> {});
      held(Formats.COHORT, begun);
    }
    FieldWalker.set(cohort, "retrainingBatchesLeft", 7);
    FieldWalker.set(cohort, "spec", new ModelSpec(other, List.of(1), "other"));
    held(Formats.COHORT, cohort);
  }

  private void racann() {
    FeatureFunction features =
        new FeatureFunction(
            ForecastFixture.config(Duration.ofHours(1), ZoneOffset.UTC, 2), ThesisInputs::features);
    SeriesMemory memory = features.newState();
    RacannCohort cohort = new RacannCohort();
    PastErrors errors = new PastErrors();
    Engine engine =
        new Engine() {
          @Override
          public float[] predict(Assembly assembly, float[][] inputs) {
            return new float[inputs.length];
          }

          @Override
          public Momentum fit(
              Assembly assembly, float[][] inputs, float[] labels, int epochs, Momentum momentum) {
            return new Momentum(labels, momentum.updates() + epochs);
          }
        };
    for (int step = 1; step < 30; step++) {
      long time = START + (1000 + step) * HOUR;
      Reading reading =
          new Reading(
              SeriesKey.entity("a", "cpu"),
              time,
              HOUR,
              step,
              step + step % 5,
              Traits.NONE,
              new Basis(time, time, 1, 0, false),
              Utilization.UNKNOWN,
              List.of());
      features.apply(
          memory,
          "",
          reading.end(),
          List.of(reading),
          observation -> {
            visitor.visit(
                Formats.OBSERVATION,
                new Observation(reading, observation.features(), random.nextBoolean()));
            cohort.advance(
                new ArrayList<>(List.of(observation)),
                engine,
                draft -> errors.finish(draft, error -> {}));
          });
      visitSeries(memory);
      held(Formats.RACANN, cohort);
      held(Formats.PAST_ERRORS, errors);
    }
  }

  private void batchJobs() {
    Catalogue catalogue =
        new Catalogue(JobClass.DISSERTATION, Offer.DISSERTATION, new Preferences(100, 2, 0, 1));
    Arrivals arrivals = new Arrivals();
    Allocator allocator = new Allocator();
    for (int i = 1; i < 5; i++) {
      Job job = new Job(START + i * Job.WINDOW, i, 2.0 * i, 700.0 * i, i);
      long end = Job.windowEnd(job.time());
      visitor.visit(Formats.JOB, job);
      arrivals.sawJob(end);
      List<Flow> flows =
          arrivals.close(end, List.of(job), true, catalogue.classes(), reading -> {});
      held(Formats.ARRIVALS, arrivals);
      List<News> market =
          List.of(
              new News.Terms(job.time(), catalogue.offers().get(i).type(), 0.1 * i, i, 0.01 * i),
              new News.Queue(job.time(), catalogue.classes().get(i % 3).name(), i),
              new News.Spare(job.time(), "pool-" + i, i));
      allocator.close(market, catalogue, new Annealing());
      held(Formats.ALLOCATOR, allocator);
      Stream.concat(
              market.stream(),
              Stream.of(
                  new News.Closed(job.time(), flows, i),
                  new News.Foreseen(job.time(), "class-" + i, i, 2 * i, i == 1)))
          .forEach(news -> visitor.visit(Formats.NEWS, news));
    }
  }
}
