package dev.tidemark.cli.inputs.prometheus;

import dev.tidemark.job.collectors.CollectorFormat;
import dev.tidemark.job.collectors.MetricMapping;
import dev.tidemark.job.wire.BadRecord;
import dev.tidemark.models.series.Measurement;
import dev.tidemark.models.series.Resampler;
import dev.tidemark.models.series.Sample;
import dev.tidemark.models.series.SeriesKey;
import dev.tidemark.models.series.StepSummary;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * Pages through Prometheus in order of time, and makes one sample of each series' points in a step.
 */
final class StepReader {
  private static final int POINTS_PER_PAGE = 1_000_000;

  /** Under the 11,000 that a range query gives at most. */
  private static final int MOST_STEPS = 1440;

  private static final int FIRST_STEPS = 4;
  private static final long LONGEST_PAGE = Duration.ofDays(1).toMillis();

  private final PrometheusApi prometheus;
  private final MetricMapping mapping;
  private final List<MetricQuery> queries;
  private final long step;
  private final long start;
  private final Map<SeriesKey, Feed> feeds = new TreeMap<>();
  private long position;
  private long pageSteps = FIRST_STEPS;
  private long mostSteps;

  /** One of Tidemark's series, and the Prometheus series that feed it in the present page. */
  private static final class Feed {
    final Resampler resampler = new Resampler();
    final List<Cursor> cursors = new ArrayList<>();
    long lastSeen;
  }

  private static final class Cursor {
    final QueryReply.Series series;
    final Measurement template;
    int next;

    Cursor(QueryReply.Series series, Measurement template) {
      this.series = series;
      this.template = template;
    }

    /**
     * A restarted container's old cgroup may still be exported, and its total would pass for a huge
     * rise of the new one's.
     */
    void endWhereReplacedBy(Cursor other) {
      if (template.aggregation().counter()
          && template.part().equals(other.template.part())
          && series.size > 0
          && other.series.size > 0
          && !Objects.equals(series.labels.get("id"), other.series.labels.get("id"))
          && series.times[0] <= other.series.times[other.series.size - 1]
          && series.values[0] > other.series.values[0]) {
        while (series.size > 0 && series.times[series.size - 1] >= other.series.times[0]) {
          series.size--;
        }
      }
    }

    void take(long from, long to, List<Measurement> measurements) {
      for (; next < series.size && series.times[next] < to; next++) {
        if (series.times[next] >= from && Double.isFinite(series.values[next])) {
          measurements.add(template.at(series.times[next], series.values[next]));
        }
      }
    }
  }

  /**
   * Begins at a step boundary. It first reads a little before that, since a rate needs its
   * counter's last value.
   */
  StepReader(
      PrometheusApi prometheus,
      MetricMapping mapping,
      List<String> namespaces,
      long step,
      long start) {
    this.prometheus = prometheus;
    this.mapping = mapping;
    this.step = step;
    this.start = start;
    queries =
        Discovery.queried(mapping).stream()
            .map(selectors -> MetricQuery.of(selectors, namespaces))
            .toList();
    position = (start - Resampler.counterMemory(step)) / step * step;
    mostSteps = MOST_STEPS;
  }

  /** Every step before this time has been passed on. */
  long position() {
    return Math.max(start, position);
  }

  /**
   * Passes on the next page, which ends at a step boundary or before it. If that fails, nothing has
   * been passed on.
   */
  void readPage(long limit, Consumer<Sample> out) throws InterruptedException {
    long end = Math.min(limit, position + pageSteps * step);
    long steps = (end - position) / step;
    long measurements;
    try {
      measurements = fetch(end);
    } catch (PrometheusError e) {
      if (e.remedy != PrometheusError.Remedy.ASK_FOR_LESS || steps == 1) {
        throw e;
      }
      mostSteps = steps / 2;
      pageSteps = mostSteps;
      return;
    }
    for (; position < end; position += step) {
      closeStep(out);
    }
    feeds.values().removeIf(feed -> end - feed.lastSeen > Resampler.counterMemory(step));
    // A limit that came from a timeout may not last.
    mostSteps = Math.min(MOST_STEPS, mostSteps + 1);
    pageSteps =
        Math.max(
            1,
            Math.min(
                Math.min(mostSteps, Math.min(LONGEST_PAGE / step, 2 * pageSteps)),
                steps * POINTS_PER_PAGE / Math.max(1, measurements)));
  }

  /** Returns how many points came. */
  private long fetch(long end) throws InterruptedException {
    feeds.values().forEach(feed -> feed.cursors.clear());
    long measurements = 0;
    for (MetricQuery query : queries) {
      for (QueryReply.Series series : query.fetch(prometheus, position, end, step)) {
        measurements += series.size;
        attach(query.metric(), series);
      }
    }
    feeds
        .values()
        .forEach(
            feed ->
                feed.cursors.forEach(cursor -> feed.cursors.forEach(cursor::endWhereReplacedBy)));
    return measurements;
  }

  private void attach(String name, QueryReply.Series series) {
    Map<String, String> labels = new HashMap<>(series.labels);
    labels.remove("__name__");
    try {
      for (Sample sample :
          mapping.samples(
              CollectorFormat.prometheus(name, labels, String.valueOf(position), "0"),
              ZoneOffset.UTC,
              position)) {
        feeds
            .computeIfAbsent(sample.series(), unused -> new Feed())
            .cursors
            .add(new Cursor(series, sample.measurement()));
      }
    } catch (BadRecord e) {
      prometheus.warnOnce("Some series of " + name + " are left out: " + e.getMessage());
    }
  }

  private void closeStep(Consumer<Sample> out) {
    List<Measurement> measurements = new ArrayList<>();
    feeds.forEach(
        (series, feed) -> {
          measurements.clear();
          feed.cursors.forEach(cursor -> cursor.take(position, position + step, measurements));
          if (!measurements.isEmpty()) {
            feed.lastSeen = position;
            feed.resampler
                .close(series, position, step, measurements)
                .filter(reading -> position >= start)
                .map(StepSummary::sampleOf)
                .ifPresent(out);
          }
        });
  }
}
