package dev.tidemark.lab.compare;

import dev.tidemark.cli.inputs.files.PreResampler;
import dev.tidemark.cli.inputs.files.SampleTable;
import dev.tidemark.job.settings.Options;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.models.forecast.features.FeatureSet;
import dev.tidemark.models.forecast.features.Features;
import dev.tidemark.models.forecast.features.SeriesFeatureState;
import dev.tidemark.models.forecast.features.StepClock;
import dev.tidemark.models.racann.RacannFeatures;
import dev.tidemark.models.series.Hashes;
import dev.tidemark.models.series.Reading;
import dev.tidemark.models.series.Resampler;
import dev.tidemark.models.series.Sample;
import dev.tidemark.models.series.SeriesKey;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The targets of one resource and horizon: the first four fifths of the time to learn from, and the
 * rest to be judged on. No target to learn from lies beyond the cut.
 *
 * @param steps every step's samples, in order
 * @param available how many targets there were before sampling
 */
public record Split(
    List<List<Sample>> steps,
    long cut,
    List<Target> train,
    List<Target> test,
    long available,
    Settings settings) {
  /** Samples evenly, by seeded hash, to at most about so many targets. */
  public static Split of(List<List<Sample>> steps, int horizon, int most, Settings settings) {
    long length = settings.get(Options.STEP).toMillis();
    long first = steps.get(0).get(0).measurement().time() / length;
    long cut =
        (first + (steps.get(steps.size() - 1).get(0).measurement().time() / length - first) * 4 / 5)
            * length;
    long samples = steps.stream().mapToLong(List::size).sum();
    StepClock clock = new StepClock(length, settings.get(Options.ZONE));
    Map<SeriesKey, SeriesReplay> replays = new TreeMap<>();
    for (List<Sample> step : steps) {
      long time = step.get(0).measurement().time() / length * length;
      // Of the judged fifth as many are kept as of the rest.
      long oneIn = 1 + samples * (time < cut ? 4 : 1) / 5 / most;
      step.stream()
          .collect(
              Collectors.groupingBy(
                  Sample::series,
                  Collectors.mapping(Sample::measurement, Collectors.toCollection(ArrayList::new))))
          .forEach(
              (series, measurements) -> {
                SeriesReplay replay = replays.computeIfAbsent(series, unused -> new SeriesReplay());
                replay
                    .resampler
                    .close(series, time, length, measurements)
                    .ifPresent(reading -> replay.add(reading, clock, horizon, oneIn));
              });
    }
    List<Target> all = replays.values().stream().flatMap(replay -> replay.done.stream()).toList();
    return new Split(
        steps,
        cut,
        all.stream().filter(target -> target.reading().time() + horizon * length < cut).toList(),
        all.stream().filter(target -> target.reading().time() >= cut).toList(),
        samples,
        settings);
  }

  public List<Double> levels() {
    return settings.get(Options.QUANTILES);
  }

  private static final class SeriesReplay {
    final Resampler resampler = new Resampler();
    final SeriesFeatureState memory = new SeriesFeatureState();
    final NavigableMap<Long, Target> waiting = new TreeMap<>();
    final List<Target> done = new ArrayList<>();

    void add(Reading reading, StepClock clock, int horizon, long oneIn) {
      float value = (float) reading.value();
      waiting.computeIfPresent(
          reading.step() - 1,
          (step, target) ->
              new Target(
                  target.reading(),
                  target.features(),
                  target.lookback(),
                  horizon,
                  Float.NaN,
                  value));
      Target due = waiting.get(reading.step() - horizon);
      if (due != null && !Float.isNaN(due.next())) {
        done.add(
            new Target(due.reading(), due.features(), due.lookback(), horizon, value, due.next()));
      }
      waiting.headMap(reading.step() - horizon, true).clear();
      memory.observe(clock, reading, new int[] {horizon});
      if (Math.floorMod(Hashes.mix(reading.step(), reading.series().name().hashCode()), oneIn)
          == 0) {
        Features features = FeatureSet.SHIPPED.of(clock, memory);
        if (!features.flags().warmingUp() && !features.flags().constant()) {
          waiting.put(
              reading.step(),
              new Target(
                  reading,
                  features,
                  RacannFeatures.lookback(memory, clock, reading, horizon),
                  horizon,
                  Float.NaN,
                  Float.NaN));
        }
      }
    }
  }

  /** For each resource, the samples of each step that has any. */
  public static Map<String, List<List<Sample>>> byResource(SampleTable raw, Duration step) {
    return PreResampler.plain(raw, step)
        .steps(step)
        .flatMap(
            samples ->
                samples.stream()
                    .collect(Collectors.groupingBy(sample -> sample.series().resource()))
                    .values()
                    .stream())
        .collect(
            Collectors.groupingBy(
                samples -> samples.get(0).series().resource(), TreeMap::new, Collectors.toList()));
  }
}
