package dev.tidemark.job.settings;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the values of settings. Each says what it expected when it can't. */
public final class Parsers {
  private static final Pattern TYPED_DURATION =
      Pattern.compile(
          "(?i)(\\d+(?:\\.\\d+)?)\\s*(ms|s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?)(?![a-z])\\s*");
  private static final Map<Character, Long> MILLIS =
      Map.of('s', 1000L, 'm', 60_000L, 'h', 3_600_000L, 'd', 86_400_000L, 'w', 604_800_000L);

  private Parsers() {}

  static IllegalArgumentException expected(String what, String text) {
    return new IllegalArgumentException("expected " + what + ", not '" + text + "'");
  }

  /** ISO-8601, or as people type it: 30m, 1h30m, 2 days. */
  public static Duration duration(String text) {
    Matcher part = TYPED_DURATION.matcher(text);
    double millis = 0;
    int end = 0;
    while (part.region(end, text.length()).lookingAt()) {
      String unit = part.group(2).toLowerCase(Locale.ROOT);
      millis +=
          Double.parseDouble(part.group(1))
              * (unit.equals("ms") ? 1 : requireNonNull(MILLIS.get(unit.charAt(0))));
      end = part.end();
    }
    try {
      return text.equals("0") || (end > 0 && end == text.length())
          ? Duration.ofMillis(Math.round(millis))
          : Duration.parse(text);
    } catch (DateTimeParseException e) {
      throw expected("a duration such as 30m or PT30M", text);
    }
  }

  public static Function<String, Duration> duration(String least, String most) {
    return text -> {
      Duration value = duration(text);
      if (value.compareTo(duration(least)) < 0 || value.compareTo(duration(most)) > 0) {
        throw expected("a duration from " + least + " to " + most, text);
      }
      return value.truncatedTo(ChronoUnit.MILLIS);
    };
  }

  static Function<String, Integer> whole(int least, int most) {
    return text -> {
      if (!text.matches("\\d{1,9}")
          || Integer.parseInt(text) < least
          || Integer.parseInt(text) > most) {
        throw expected("a whole number from " + least + " to " + most, text);
      }
      return Integer.valueOf(text);
    };
  }

  static Function<String, Double> number(double least, double most) {
    return text -> {
      double value =
          text.matches("(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?")
              ? Double.parseDouble(text)
              : Double.NaN;
      if (!(value >= least && value <= most)) {
        throw expected("a number from " + plain(least) + " to " + plain(most), text);
      }
      return value;
    };
  }

  private static String plain(double number) {
    BigDecimal decimal = BigDecimal.valueOf(number).stripTrailingZeros();
    return Math.abs(decimal.scale()) > 6 ? decimal.toString() : decimal.toPlainString();
  }

  public static Instant instant(String text) {
    try {
      return OffsetDateTime.parse(text.replace(' ', 'T')).toInstant();
    } catch (DateTimeParseException e) {
      throw expected(
          "a time with its offset, such as 2026-03-02T09:00Z or 2026-03-02T10:00+01:00", text);
    }
  }

  static String glob(String text) {
    if (text.isEmpty()) {
      throw expected("a name, in which * stands for any text", text);
    }
    return text;
  }

  static String resource(String text) {
    if (text.isEmpty()) {
      throw expected("the name of a resource", text);
    }
    return text;
  }

  static Double level(String text) {
    if (!text.matches("0?\\.\\d{1,6}") || Double.parseDouble(text) == 0) {
      throw expected("a level between 0 and 1 with at most six decimals, such as 0.95", text);
    }
    return Double.valueOf(text);
  }

  static ZoneId zone(String text) {
    try {
      return ZoneId.of(text);
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(
          "'"
              + text
              + "' is not a time zone."
              + DidYouMean.suggest(text, ZoneId.getAvailableZoneIds()),
          e);
    }
  }

  static String topic(String text) {
    if (!text.matches("[\\w.-]{1,249}")) {
      throw expected("a name of letters, digits, '.', '_' and '-'", text);
    }
    return text;
  }

  static Function<String, String> oneOf(String... choices) {
    return text -> {
      if (!List.of(choices).contains(text)) {
        throw expected(String.join(" or ", choices), text);
      }
      return text;
    };
  }

  /** Values with commas between them, sorted and without repeats. */
  static <T extends Comparable<T>> Function<String, List<T>> list(
      Function<String, T> element, int most) {
    return text -> {
      List<T> values =
          Arrays.stream(text.replaceAll("^\\[|]$", "").split(",", -1))
              .map(String::strip)
              .map(element)
              .distinct()
              .sorted()
              .toList();
      if (values.size() > most) {
        throw new IllegalArgumentException(
            "at most " + most + " values are allowed, not " + values.size());
      }
      return values;
    };
  }
}
