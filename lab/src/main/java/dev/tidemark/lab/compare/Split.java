package dev.tidemark.lab.compare;

import dev.tidemark.cli.files.PreResampler;
import dev.tidemark.cli.files.SampleTable;
import dev.tidemark.job.settings.Keys;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.models.features.FeatureSet;
import dev.tidemark.models.features.Features;
import dev.tidemark.models.features.SeriesMemory;
import dev.tidemark.models.features.ThesisInputs;
import dev.tidemark.models.features.Timeline;
import dev.tidemark.models.series.Hashes;
import dev.tidemark.models.series.Reading;
import dev.tidemark.models.series.Resampler;
import dev.tidemark.models.series.Sample;
import dev.tidemark.models.series.SeriesKey;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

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
    long length = settings.get(Keys.STEP).toMillis();
    long first = steps.get(0).get(0).point().time() / length;
    long cut =
        (first + (steps.get(steps.size() - 1).get(0).point().time() / length - first) * 4 / 5)
            * length;
    long samples = steps.stream().mapToLong(List::size).sum();
    Timeline timeline = new Timeline(length, settings.get(Keys.ZONE));
    Map<SeriesKey, SeriesReplay> replays = new TreeMap<>();
    for (List<Sample> step : steps) {
      long time = step.get(0).point().time() / length * length;
      // Of the judged fifth as many are kept as of the rest.
      long oneIn = 1 + samples * (time < cut ? 4 : 1) / 5 / most;
      step.stream()
          .collect(
              Collectors.groupingBy(
                  Sample::series,
                  Collectors.mapping(Sample::point, Collectors.toCollection(ArrayList::new))))
          .forEach(
              (series, points) -> {
                SeriesReplay replay = replays.computeIfAbsent(series, unused -> new SeriesReplay());
                replay
                    .resampler
                    .close(series, time, length, points)
                    .ifPresent(reading -> replay.add(reading, timeline, horizon, oneIn));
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
    return settings.get(Keys.QUANTILES);
  }

  private static final class SeriesReplay {
    final Resampler resampler = new Resampler();
    final SeriesMemory memory = new SeriesMemory();
    final NavigableMap<Long, Target> waiting = new TreeMap<>();
    final List<Target> done = new ArrayList<>();

    void add(Reading reading, Timeline timeline, int horizon, long oneIn) {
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
      memory.observe(timeline, reading, new int[] {horizon});
      if (Math.floorMod(Hashes.mix(reading.step(), reading.series().name().hashCode()), oneIn)
          == 0) {
        Features features = FeatureSet.SHIPPED.of(timeline, memory);
        if (!features.standing().warmingUp() && !features.standing().constant()) {
          waiting.put(
              reading.step(),
              new Target(
                  reading,
                  features,
                  ThesisInputs.lookback(memory, timeline, reading, horizon),
                  horizon,
                  Float.NaN,
                  Float.NaN));
        }
      }
    }
  }

  /** For each resource, the samples of each step that has any. */
  public static Map<String, List<List<Sample>>> byResource(SampleTable raw, Duration step) {
    SampleTable table = PreResampler.plain(raw, step);
    Map<String, Map<Long, List<Sample>>> steps = new TreeMap<>();
    IntStream.range(0, table.size())
        .mapToObj(table::sample)
        .forEach(
            sample ->
                steps
                    .computeIfAbsent(sample.series().resource(), unused -> new LinkedHashMap<>())
                    .computeIfAbsent(
                        sample.point().time() / step.toMillis(), unused -> new ArrayList<>())
                    .add(sample));
    Map<String, List<List<Sample>>> lists = new TreeMap<>();
    steps.forEach((resource, own) -> lists.put(resource, List.copyOf(own.values())));
    return lists;
  }
}
