package dev.tidemark.cli.files;

import dev.tidemark.cli.terminal.Failure;
import dev.tidemark.job.settings.UserError;
import dev.tidemark.models.batch.Job;
import dev.tidemark.models.series.Kind;
import dev.tidemark.models.series.Meter;
import dev.tidemark.models.series.Point;
import dev.tidemark.models.series.Sample;
import dev.tidemark.models.series.SeriesKey;
import dev.tidemark.models.series.StepSummary;
import dev.tidemark.models.series.Traits;
import dev.tidemark.operators.intake.Intake;
import dev.tidemark.operators.intake.Origin;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Samples, jobs and prices in time order, and the rows that were rejected. Each sample's time and
 * numbers are on disk, and the rest is on the heap.
 */
public final class SampleTable implements SampleSequence {
  private static final int MOST_ROWS = 2_000_000_000;

  /** A source or a rejected row takes under a kilobyte, and the job needs room too. */
  private static final long MOST_ON_HEAP = Runtime.getRuntime().maxMemory() / 1600;

  private static final int JOBS_PER_SOURCE = 5;

  /** What many samples have in common. Its traits have no capacity, which may vary freely. */
  private record Source(
      String file,
      SeriesKey series,
      String part,
      Meter meter,
      Traits traits,
      String container,
      @Nullable StepSummary summary) {}

  /** A row's source is an index into these or, complemented, into the others. */
  private final List<Source> sources = new ArrayList<>();

  private final Map<Source, Integer> sourceNumbers = new HashMap<>();
  private final Set<SeriesKey> series = new HashSet<>();
  private final List<Intake.Rejected> rejected = new ArrayList<>();
  private final List<Intake> others = new ArrayList<>();
  private final SampleRows rows;

  private SampleTable(Consumer<Consumer<Intake>> reader) {
    try (SampleRows.Writer writer = new SampleRows.Writer()) {
      reader.accept(intake -> add(intake, writer));
      rows = writer.sorted();
    } catch (IOException e) {
      throw cannotSpool(e);
    }
  }

  /** Records whatever the reader gives to its argument. */
  public static SampleTable of(Consumer<Consumer<Intake>> reader) {
    return new SampleTable(reader);
  }

  private static Failure cannotSpool(IOException cause) {
    return new Failure(
        "Couldn't keep the samples in "
            + System.getProperty("java.io.tmpdir")
            + ": "
            + Failure.rootOf(cause)
            + ". Choose another folder, as in JAVA_OPTS=-Djava.io.tmpdir=/var/tmp.");
  }

  private void add(Intake intake, SampleRows.Writer writer) {
    checkLimits(intake.origin(), writer.size());
    try {
      if (intake instanceof Intake.Rejected row) {
        rejected.add(row);
      } else if (intake instanceof Intake.Accepted accepted) {
        Point point = accepted.sample().point();
        writer.add(
            point.time(),
            point.value(),
            point.traits().capacity(),
            intake.origin().position(),
            sourceOf(accepted));
      } else {
        long time =
            intake instanceof Intake.Quoted quoted ? quoted.news().time() : intake.eventTime();
        writer.add(time, 0, 0, 0, ~others.size());
        others.add(intake);
      }
    } catch (IOException e) {
      throw cannotSpool(e);
    }
  }

  private void checkLimits(Origin origin, int size) {
    if (size == MOST_ROWS) {
      throw new UserError(
          String.format(Locale.ROOT, "%s: at most %,d samples can be read.", origin, MOST_ROWS));
    }
    if (rejected.size() + sources.size() + others.size() / JOBS_PER_SOURCE >= MOST_ON_HEAP) {
      throw new UserError(
          String.format(
              Locale.ROOT,
              "%s: this heap is full, with %,d series, %,d rejected rows and %,d jobs. Give Java more, as in JAVA_OPTS=-Xmx8g, or use fewer series.",
              origin,
              series.size(),
              rejected.size(),
              others.size()));
    }
  }

  private int sourceOf(Intake.Accepted accepted) {
    Point point = accepted.sample().point();
    return sourceNumbers.computeIfAbsent(
        new Source(
            accepted.origin().name(),
            accepted.sample().series(),
            point.part(),
            point.meter(),
            withCapacity(point.traits(), Double.NaN),
            point.container(),
            point.summary()),
        source -> {
          series.add(source.series);
          sources.add(source);
          return sources.size() - 1;
        });
  }

  private static Traits withCapacity(Traits traits, double capacity) {
    return new Traits(capacity, traits.pool(), traits.labels(), traits.status());
  }

  @Override
  public int size() {
    return rows.size();
  }

  @Override
  public int samples() {
    return size() - others.size();
  }

  /** The jobs and prices, in no particular order. */
  public List<Intake> others() {
    return others;
  }

  @Override
  public List<Job> jobs() {
    return others.stream()
        .filter(Intake.Submitted.class::isInstance)
        .map(other -> ((Intake.Submitted) other).job())
        .sorted(Job.ORDER)
        .toList();
  }

  /** The sample at an index that holds one. */
  public Sample sample(int index) {
    return ((Intake.Accepted) get(index)).sample();
  }

  @Override
  public int series() {
    return series.size();
  }

  @Override
  public boolean hasEntities() {
    return series.stream().anyMatch(key -> key.kind() == Kind.ENTITY);
  }

  @Override
  public long firstTime() {
    return time(0);
  }

  @Override
  public long lastTime() {
    return time(size() - 1);
  }

  @Override
  public Iterator<Intake> records() {
    return IntStream.range(0, size()).mapToObj(this::get).iterator();
  }

  public long time(int index) {
    return rows.time(index);
  }

  public Intake get(int index) {
    int number = rows.source(index);
    if (number < 0) {
      return others.get(~number);
    }
    Source source = sources.get(number);
    return new Intake.Accepted(
        new Sample(
            source.series,
            new Point(
                time(index),
                source.part,
                rows.value(index),
                source.meter,
                withCapacity(source.traits, rows.capacity(index)),
                source.container,
                source.summary)),
        Origin.line(source.file, rows.line(index)));
  }

  @Override
  public int countBefore(long time) {
    int low = 0;
    int high = size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (time(middle) < time) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /**
   * The series whose parts can give no value. A pod that has ended still has requests, and isn't
   * among them.
   */
  List<SeriesKey> incompleteSeries() {
    Map<SeriesKey, Map<String, Meter>> parts = new TreeMap<>();
    sources.forEach(
        source ->
            parts
                .computeIfAbsent(source.series, unused -> new HashMap<>())
                .put(source.part, source.meter));
    return parts.entrySet().stream()
        .filter(one -> !Meter.areComplete(one.getValue().values()))
        .filter(one -> one.getKey().kind() != Kind.MEMBER)
        .map(Map.Entry::getKey)
        .toList();
  }

  boolean hasOnlyCapacities() {
    return !sources.isEmpty() && sources.stream().noneMatch(source -> source.meter.isUse());
  }

  boolean hasSeveralFiles() {
    return sources.stream().map(Source::file).distinct().count() > 1;
  }

  boolean isPrice(int index) {
    return rows.source(index) < 0 && get(index) instanceof Intake.Quoted;
  }

  /** Whether any sample is a counter, or only a part of its series. */
  boolean hasParts() {
    return sources.stream()
        .anyMatch(source -> !source.part.isEmpty() || !source.meter.equals(Meter.PLAIN));
  }

  @Override
  public List<Intake.Rejected> rejected() {
    return rejected;
  }
}
