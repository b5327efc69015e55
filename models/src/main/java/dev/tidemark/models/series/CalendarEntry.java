package dev.tidemark.models.series;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/**
 * A window of the calendar, from one time up to another. A number that isn't set is NaN, and a text
 * empty.
 *
 * @param match a glob of pools or entities
 * @param factor how many times the usual the demand is expected to be
 * @param event a kind of event, whose effect is learned from its earlier windows
 * @param holidays a country, or a country and region. The entry then stands for each of its public
 *     holidays.
 */
public record CalendarEntry(
    String name,
    long from,
    long to,
    String match,
    double min,
    double max,
    double sla,
    double factor,
    String event,
    String holidays,
    String author,
    String reason)
    implements Serializable {
  public boolean overlaps(long start, long end) {
    return start < to && end > from;
  }

  public boolean matches(@Nullable String entityOrPool) {
    return FilenameUtils.wildcardMatch(entityOrPool, match);
  }

  /** Whether it announces unusual demand, and doesn't only set limits. */
  public boolean changesDemand() {
    return !Double.isNaN(factor) || !event.isEmpty();
  }

  /** The same entry, for one window. */
  public CalendarEntry during(long start, long end) {
    return new CalendarEntry(
        name, start, end, match, min, max, sla, factor, event, holidays, author, reason);
  }

  /** Its name, with who made it and why. */
  public String title() {
    String credit =
        Stream.of(author, reason).filter(text -> !text.isEmpty()).collect(Collectors.joining(": "));
    return credit.isEmpty() ? name : name + " (" + credit + ")";
  }

  /** What it does, as the rest of a sentence. */
  public String effect() {
    List<String> effects = new ArrayList<>();
    if (!Double.isNaN(factor)) {
      effects.add("expects " + DisplayFormat.amount(factor) + " times the usual");
    } else if (!event.isEmpty()) {
      effects.add("announces the event " + event + (holidays.isEmpty() ? "" : " for " + holidays));
    }
    if (min == max) {
      effects.add("pins the pool at " + (int) min);
    } else {
      if (!Double.isNaN(min)) {
        effects.add("sets the minimum to " + (int) min);
      }
      if (!Double.isNaN(max)) {
        effects.add("sets the maximum to " + (int) max);
      }
    }
    if (!Double.isNaN(sla)) {
      effects.add("sets the SLA to " + sla);
    }
    return String.join(" and ", effects);
  }

  public void write(DataOutput out) throws IOException {
    out.writeUTF(name);
    out.writeLong(from);
    out.writeLong(to);
    out.writeUTF(match);
    for (double number : new double[] {min, max, sla, factor}) {
      out.writeDouble(number);
    }
    for (String text : List.of(event, holidays, author, reason)) {
      out.writeUTF(text);
    }
  }

  public static CalendarEntry read(DataInput in) throws IOException {
    return new CalendarEntry(
        in.readUTF(),
        in.readLong(),
        in.readLong(),
        in.readUTF(),
        in.readDouble(),
        in.readDouble(),
        in.readDouble(),
        in.readDouble(),
        in.readUTF(),
        in.readUTF(),
        in.readUTF(),
        in.readUTF());
  }
}
