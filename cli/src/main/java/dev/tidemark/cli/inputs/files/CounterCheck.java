package dev.tidemark.cli.inputs.files;

import dev.tidemark.cli.terminal.Console;
import dev.tidemark.models.series.AggregationRule;
import dev.tidemark.models.series.Measurement;
import dev.tidemark.models.series.Sample;
import dev.tidemark.models.series.SeriesKey;
import dev.tidemark.operators.records.InputRecord;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Notices running totals in a table, which would be forecast as levels. With --counter it makes
 * rates of them.
 */
final class CounterCheck implements Consumer<InputRecord> {
  private static final Pattern COUNTER_NAME =
      Pattern.compile("(?<![\\w:(\\[])[a-zA-Z_:][\\w:]*+(?<=_total)");
  private static final int WATCHED = 1000;

  /** A counter falls only when it starts again. */
  private static final int RISES_PER_FALL = 10;

  private final boolean areCounters;
  private final Consumer<InputRecord> out;
  private final Map<SeriesKey, Trend> trends = new LinkedHashMap<>();

  private static final class Trend {
    @Nullable Measurement last;
    int rises;
    int falls;
  }

  CounterCheck(boolean areCounters, Consumer<InputRecord> out) {
    this.areCounters = areCounters;
    this.out = out;
  }

  static Sample asCounter(Sample plain) {
    Measurement level = plain.measurement();
    AggregationRule rate = AggregationRule.PLAIN.counting(true);
    return new Sample(
        plain.series(),
        new Measurement(level.time(), "", level.value(), rate, level.metadata(), "", null));
  }

  @Override
  public void accept(InputRecord input) {
    if (input instanceof InputRecord.Accepted accepted) {
      watch(accepted.sample());
      out.accept(
          areCounters
              ? new InputRecord.Accepted(asCounter(accepted.sample()), input.origin())
              : input);
    } else {
      out.accept(input);
    }
  }

  private void watch(Sample sample) {
    if (trends.size() < WATCHED || trends.containsKey(sample.series())) {
      Trend trend = trends.computeIfAbsent(sample.series(), unused -> new Trend());
      Measurement measurement = sample.measurement();
      double slope =
          trend.last == null
              ? 0
              : (measurement.value() - trend.last.value())
                  * (measurement.time() - trend.last.time());
      trend.rises += slope > 0 ? 1 : 0;
      trend.falls += slope < 0 ? 1 : 0;
      trend.last = measurement;
    }
  }

  /** A disk that fills also only rises, so the file or its start must name a counter too. */
  void warn(Path file, String start, Console console) {
    Matcher name = COUNTER_NAME.matcher(file.getFileName() + " " + start);
    if (!areCounters
        && trends.values().stream()
            .anyMatch(trend -> trend.rises >= RISES_PER_FALL * Math.max(1, trend.falls))
        && name.find()) {
      console.warn(
          file
              + ": "
              + StringUtils.abbreviate(name.group(), 100)
              + " looks like a counter, but is read as a level. Add --counter to read its rate.");
    }
  }
}
