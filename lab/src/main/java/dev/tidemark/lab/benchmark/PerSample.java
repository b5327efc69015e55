package dev.tidemark.lab.benchmark;

import static java.util.Objects.requireNonNull;

import com.amazon.randomcutforest.parkservices.RCFCaster;
import dev.tidemark.models.series.Sample;
import dev.tidemark.models.series.synthetic.Archetype;
import dev.tidemark.models.series.synthetic.Workload;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Group;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * The time for one sample, by JMH: Tidemark's whole work, and Random Cut Forest's forecaster. They
 * run at once, on a thread each, so a change in the machine's speed reaches both.
 */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
public class PerSample {
  private static final int SERIES = 1000;

  /** Eleven hours hold every periodic task once. */
  private static final int STEPS = 132;

  private static final int POINTS = 1000;

  /** A forest's first ten thousand points or so take up to twice as long as later ones. */
  private static final int SETTLING_POINTS = 20_000;

  private static final String PAIR = "pair";

  /** A cohort with a week of history. */
  @State(Scope.Thread)
  public static class Fleet {
    private final WarmFleet warmed = new WarmFleet(SERIES, 7 * 288 + 24);
    private List<List<Sample>> steps = List.of();

    @Setup(Level.Invocation)
    public void generate() {
      steps = Stream.generate(warmed::next).limit(STEPS).toList();
    }
  }

  /** The default forest, with a shingle of 8, five steps ahead. */
  @State(Scope.Thread)
  public static class Forest {
    private final RCFCaster caster =
        RCFCaster.builder()
            .dimensions(8)
            .shingleSize(8)
            .forecastHorizon(5)
            .internalShinglingEnabled(true)
            .randomSeed(1)
            .build();
    private final Workload workload = new Workload(Archetype.SERVICE, 1);
    private long time = WarmFleet.START;
    private double[] values = {};

    @Setup(Level.Trial)
    public void settle() {
      for (int seen = 0; seen < SETTLING_POINTS; seen += POINTS) {
        generate();
        process();
      }
    }

    @Setup(Level.Invocation)
    public void generate() {
      values =
          DoubleStream.generate(() -> workload.next(time += WarmFleet.STEP, WarmFleet.STEP))
              .filter(Double::isFinite)
              .limit(POINTS)
              .toArray();
    }

    double process() {
      return Arrays.stream(values)
          .map(value -> caster.process(new double[] {value}, 0).getAnomalyGrade())
          .sum();
    }
  }

  @Benchmark
  @Group(PAIR)
  public long tidemark(Fleet fleet) {
    return fleet.steps.stream().mapToLong(fleet.warmed::advance).sum();
  }

  @Benchmark
  @Group(PAIR)
  public double rcf(Forest forest) {
    return forest.process();
  }

  /** Microseconds, by the benchmark's name. */
  public static Map<String, Double> measure() throws RunnerException {
    RunResult pair =
        new Runner(
                new OptionsBuilder()
                    .include(PerSample.class.getName())
                    .forks(1)
                    .jvmArgsAppend("--add-modules=jdk.incubator.vector")
                    .warmupIterations(1)
                    .warmupTime(TimeValue.seconds(3))
                    .measurementIterations(1)
                    .measurementTime(TimeValue.seconds(30))
                    .timeout(TimeValue.hours(1))
                    .shouldFailOnError(true)
                    .verbosity(VerboseMode.SILENT)
                    .build())
            .runSingle();
    return new TreeMap<>(
        Map.of(
            "rcf",
            micros(pair, "rcf") / POINTS,
            "tidemark",
            micros(pair, "tidemark") / (SERIES * STEPS)));
  }

  private static double micros(RunResult pair, String benchmark) {
    return requireNonNull(pair.getSecondaryResults().get(benchmark)).getScore();
  }
}
