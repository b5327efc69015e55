package dev.tidemark.cli.inputs.csv;

import dev.tidemark.job.settings.UserError;
import dev.tidemark.job.wire.BadRecord;
import dev.tidemark.job.wire.Timestamps;
import dev.tidemark.operators.records.SourcePosition;
import java.time.Month;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites one file's dates as ISO-8601. Whether day or month comes first is settled by the whole
 * file.
 */
final class DateNormalizer {
  private static final String CLOCK =
      "(?:(?:,? +|T)(?<hour>\\d{1,2}):(?<rest>\\d\\d(?::\\d\\d(?:[.,]\\d{1,9})?)?) ?(?<half>[AP]M)?(?<zone> ?(?:Z|UTC|GMT|[+-]\\d\\d(?::?\\d\\d)?))?)?";
  private static final Pattern YEAR_LAST =
      compile("(?<a>\\d{1,2})(?<mark>[./-]) ?(?<b>\\d{1,2})\\k<mark> ?(?<year>\\d{4}|\\d\\d)");
  private static final List<Pattern> PLAIN =
      List.of(
          compile("(?<year>\\d{4})[./-](?<month>\\d{1,2})[./-](?<day>\\d{1,2})"),
          compile(
              "(?:[a-z]{3,9},? )?(?<day>\\d{1,2})\\.?[ -](?<month>[a-z]{3,9})\\.?[ -](?<year>\\d{4}|\\d\\d)"),
          compile("(?:[a-z]{3,9},? )?(?<month>[a-z]{3,9})\\.? (?<day>\\d{1,2}),? (?<year>\\d{4})"));

  private final Set<ParseOptions.DateOrder> shown = EnumSet.noneOf(ParseOptions.DateOrder.class);
  private final ParseOptions.@Nullable DateOrder given;

  DateNormalizer(ParseOptions.@Nullable DateOrder given) {
    this.given = given;
  }

  private static Pattern compile(String date) {
    return Pattern.compile(date + CLOCK, Pattern.CASE_INSENSITIVE);
  }

  /** Notes what a cell shows of the order. */
  void study(String cell) {
    Matcher date = YEAR_LAST.matcher(spaced(cell));
    if (date.matches()) {
      boolean first = Integer.parseInt(date.group("a")) > 12;
      boolean second = Integer.parseInt(date.group("b")) > 12;
      // 26/03/02 might start with its year.
      if (second && !first) {
        shown.add(ParseOptions.DateOrder.MDY);
      } else if (date.group("mark").equals(".")
          || (first && !second && date.group("year").length() == 4)) {
        shown.add(ParseOptions.DateOrder.DMY);
      }
    }
  }

  /** A cell in a spelling that {@link Timestamps} reads, or else as it is. */
  String plain(String cell, SourcePosition origin) {
    if (cell.indexOf(':') < 0 && StringUtils.isNumeric(cell)) {
      return cell;
    }
    Matcher date = YEAR_LAST.matcher(spaced(cell));
    if (date.matches()) {
      boolean dayFirst = order(cell, origin) == ParseOptions.DateOrder.DMY;
      return iso(date, date.group(dayFirst ? "b" : "a"), date.group(dayFirst ? "a" : "b"));
    }
    return PLAIN.stream()
        .map(pattern -> pattern.matcher(spaced(cell)))
        .filter(Matcher::matches)
        .findFirst()
        .map(match -> iso(match, match.group("month"), match.group("day")))
        .orElse(cell);
  }

  private static String spaced(String cell) {
    return cell.replace('\u00a0', ' ').replace('\u202f', ' ');
  }

  private ParseOptions.DateOrder order(String cell, SourcePosition origin) {
    if (given == null && shown.size() != 1) {
      throw new UserError(
          origin
              + ": the date "
              + BadRecord.quote(cell)
              + " could have its day or its month first, and "
              + (shown.isEmpty() ? "no other settles it" : "the file has dates of both kinds")
              + ". Say which with --date-order dmy or --date-order mdy.");
    }
    return given != null ? given : shown.iterator().next();
  }

  private static String iso(Matcher date, String month, String day) {
    String number =
        Arrays.stream(Month.values())
            .filter(named -> named.name().startsWith(month.toUpperCase(Locale.ROOT)))
            .map(named -> String.valueOf(named.getValue()))
            .findFirst()
            .orElse(month);
    String text =
        StringUtils.leftPad(date.group("year"), 4, "20")
            + "-"
            + StringUtils.leftPad(number, 2, '0')
            + "-"
            + StringUtils.leftPad(day, 2, '0');
    if (date.group("hour") == null) {
      return text;
    }
    int hour = Integer.parseInt(date.group("hour"));
    if (date.group("half") != null && hour <= 12) {
      hour = hour % 12 + (date.group("half").equalsIgnoreCase("PM") ? 12 : 0);
    }
    return text
        + "T"
        + StringUtils.leftPad(String.valueOf(hour), 2, '0')
        + ":"
        + date.group("rest").replace(',', '.')
        + Objects.toString(date.group("zone"), "").strip().replaceAll("(?i)UTC|GMT", "Z");
  }
}
