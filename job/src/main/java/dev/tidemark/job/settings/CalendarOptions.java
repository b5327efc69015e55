package dev.tidemark.job.settings;

import dev.tidemark.models.series.CalendarEntry;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.DoubleStream;

/** The settings of the calendar. An entry that comes through a topic has the same keys. */
public final class CalendarOptions {
  static final SettingRegistry DECLARED = new SettingRegistry();

  /** The format of an input that changes the calendar. */
  public static final String FORMAT = "calendar";

  private static final int LONGEST_TEXT = 200;
  private static final int MOST_UNITS = 999_999_999;
  private static final Instant EARLIEST = Instant.parse("2000-01-01T00:00:00Z");
  private static final Instant LATEST = Instant.parse("2200-01-01T00:00:00Z");

  private static final Setting<Instant> FROM =
      DECLARED.declare(
          "calendar.NAME.from",
          "",
          CalendarOptions::time,
          "The start of a window of the [calendar](calendar.md), with its offset.");
  private static final Setting<Instant> TO =
      DECLARED.declare("calendar.NAME.to", "", CalendarOptions::time, "Its end.");
  private static final Setting<String> MATCH =
      DECLARED.declare(
          "calendar.NAME.match",
          "*",
          text -> text(Parsers.glob(text)),
          "The pools or entities that it holds for.");
  private static final Setting<Integer> MIN =
      DECLARED.declare(
          "calendar.NAME.min",
          "",
          Parsers.whole(0, MOST_UNITS),
          "Replaces the pool's `capacity.min`.");
  private static final Setting<Integer> MAX =
      DECLARED.declare(
          "calendar.NAME.max",
          "",
          Parsers.whole(1, MOST_UNITS),
          "Replaces its `capacity.max`. Equal to `min`, it pins the pool.");
  private static final Setting<Double> SLA =
      DECLARED.declare(
          "calendar.NAME.sla", "", Parsers.number(0.5, 0.9999), "Replaces its `capacity.sla`.");
  private static final Setting<Double> FACTOR =
      DECLARED.declare(
          "calendar.NAME.factor",
          "",
          Parsers.number(0, 1000),
          "Demand is expected to be this many times the usual.");
  private static final Setting<String> EVENT =
      DECLARED.declare(
          "calendar.NAME.event",
          "",
          CalendarOptions::text,
          "A kind of event, such as `sale`, whose effect is learned from its earlier windows.");
  private static final Setting<String> HOLIDAYS =
      DECLARED.declare(
          "calendar.NAME.holidays",
          "",
          PublicHolidays::place,
          "A country or region, as in `US` or `DE-BY`. Each of its public holidays is a window, by default of the event `holiday`.");
  private static final Setting<String> BY =
      DECLARED.declare("calendar.NAME.by", "", CalendarOptions::text, "Who made the entry.");
  private static final Setting<String> REASON =
      DECLARED.declare("calendar.NAME.reason", "", CalendarOptions::text, "Why.");

  private CalendarOptions() {}

  /** The keys of one entry, without their prefix. */
  public static List<String> fields() {
    return DECLARED.all().stream()
        .map(setting -> setting.key().replace("calendar.NAME.", ""))
        .toList();
  }

  static List<CalendarEntry> entries(RawSettings values) {
    return values.namesUnder("calendar.").stream().map(name -> entry(values, name)).toList();
  }

  /**
   * An entry from its fields, of which empty ones aren't set.
   *
   * @throws UserError if it is incomplete, or at odds with itself
   */
  public static CalendarEntry entry(String name, Map<String, String> fields) {
    checkName(name);
    Map<String, String> values = new HashMap<>();
    fields.forEach(
        (field, text) -> {
          if (!text.isEmpty()) {
            values.put("calendar." + name + "." + field, text);
          }
        });
    return entry(new RawSettings(values), name);
  }

  public static void checkName(String name) {
    if (!name.matches("[\\w-]{1,100}")) {
      throw new UserError("A calendar entry's name has up to 100 letters, digits, '_' and '-'.");
    }
  }

  private static CalendarEntry entry(RawSettings values, String name) {
    String holidays = values.find(HOLIDAYS.of(name)).orElse("");
    Optional<Instant> from = values.find(FROM.of(name));
    Optional<Instant> to = values.find(TO.of(name));
    CalendarEntry entry =
        new CalendarEntry(
            name,
            from.orElse(EARLIEST).toEpochMilli(),
            to.orElse(LATEST).toEpochMilli(),
            values.get(MATCH.of(name)),
            number(values, MIN.of(name)),
            number(values, MAX.of(name)),
            number(values, SLA.of(name)),
            number(values, FACTOR.of(name)),
            values.find(EVENT.of(name)).orElse(holidays.isEmpty() ? "" : "holiday"),
            holidays,
            values.find(BY.of(name)).orElse(""),
            values.find(REASON.of(name)).orElse(""));
    String subject = "The calendar entry " + name;
    if ((holidays.isEmpty() && (from.isEmpty() || to.isEmpty())) || entry.from() >= entry.to()) {
      throw new UserError(subject + " needs a from, and a later to.");
    }
    if (entry.min() > entry.max()) {
      throw new UserError(subject + " has a min above its max.");
    }
    if (!entry.changesDemand()
        && DoubleStream.of(entry.min(), entry.max(), entry.sla()).allMatch(Double::isNaN)) {
      throw new UserError(
          subject + " does nothing. Give it a min, max, sla, factor, event or holidays.");
    }
    return entry;
  }

  private static double number(RawSettings values, Setting<? extends Number> setting) {
    return values.find(setting).map(Number::doubleValue).orElse(Double.NaN);
  }

  private static Instant time(String text) {
    Instant time = Parsers.instant(text);
    if (time.isBefore(EARLIEST) || time.isAfter(LATEST)) {
      throw Parsers.expected("a time from 2000 to 2200", text);
    }
    return time;
  }

  private static String text(String text) {
    if (text.length() > LONGEST_TEXT) {
      throw new IllegalArgumentException(
          "at most " + LONGEST_TEXT + " characters are allowed, not " + text.length());
    }
    return text;
  }
}
