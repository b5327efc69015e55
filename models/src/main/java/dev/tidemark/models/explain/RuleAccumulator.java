package dev.tidemark.models.explain;

import static java.util.Objects.requireNonNull;

import dev.tidemark.models.series.CalendarContext;
import dev.tidemark.models.series.Reading;
import dev.tidemark.models.storage.Codecs;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * The rule accumulator of one context. Each day is counted apart until its timer fires, since in a
 * catch-up next week's forecasts can arrive before that.
 */
public final class RuleAccumulator {
  /** Long enough to reach the next such weekday, and not next year's. */
  private static final long KEPT = Duration.ofDays(35).toMillis();

  private RuleMiner ended = new RuleMiner();
  private long lastEnded;
  private final NavigableMap<Long, Day> open = new TreeMap<>();

  private static final class Day {
    final String resource;
    final CalendarContext context;
    final long end;
    RuleMiner miner = new RuleMiner();
    long lastStep;

    Day(String resource, CalendarContext context, long end) {
      this.resource = resource;
      this.context = context;
      this.end = end;
    }
  }

  /** Adds a forecast's explanation, and returns the end of the last step that starts in its day. */
  public long add(Reading reading, Explanation explanation, ZoneId zone) {
    long midnight =
        Instant.ofEpochMilli(reading.time())
            .atZone(zone)
            .toLocalDate()
            .plusDays(1)
            .atStartOfDay(zone)
            .toInstant()
            .toEpochMilli();
    long end = ((midnight - 1) / reading.length() + 1) * reading.length() - 1;
    Day day =
        open.computeIfAbsent(
            end,
            unused ->
                new Day(
                    reading.series().resource(), CalendarContext.at(reading.time(), zone), end));
    day.miner.add(explanation.with(FeatureContribution.daytime(reading.time(), zone)));
    day.lastStep = Math.max(day.lastStep, reading.time());
    return end;
  }

  /** Ends a day, and gives the context's rules up to it. */
  public RuleBank close(long end, RuleFilter ruleFilter) {
    Day day = requireNonNull(open.remove(end));
    if (end - lastEnded > KEPT) {
      ended = new RuleMiner();
    }
    lastEnded = end;
    ended.addAll(day.miner);
    return new RuleBank(
        day.resource, day.context, day.lastStep, ended.influence(), ended.rules(ruleFilter));
  }

  /** When it can be forgotten, if nothing more comes. */
  public long expiry() {
    return (open.isEmpty() ? lastEnded : open.lastKey()) + KEPT;
  }

  public void write(DataOutput out) throws IOException {
    ended.write(out);
    out.writeLong(lastEnded);
    Codecs.write(
        out,
        open.values(),
        (day, to) -> {
          to.writeUTF(day.resource);
          day.context.write(to);
          to.writeLong(day.end);
          day.miner.write(to);
          to.writeLong(day.lastStep);
        });
  }

  public static RuleAccumulator read(DataInput in) throws IOException {
    RuleAccumulator accumulator = new RuleAccumulator();
    accumulator.ended = RuleMiner.read(in);
    accumulator.lastEnded = in.readLong();
    for (int days = in.readInt(); days > 0; days--) {
      Day day = new Day(in.readUTF(), CalendarContext.read(in), in.readLong());
      day.miner = RuleMiner.read(in);
      day.lastStep = in.readLong();
      accumulator.open.put(day.end, day);
    }
    return accumulator;
  }
}
