package dev.tidemark.cli.inputs.csv;

import static java.util.Objects.requireNonNull;

import dev.tidemark.job.settings.UserError;
import dev.tidemark.job.wire.BadRecord;
import dev.tidemark.operators.records.SourcePosition;
import java.math.BigDecimal;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Rewrites one file's numbers in plain form. Its decimal mark is settled by the whole file. */
final class NumberNormalizer {
  private static final Pattern NUMBER =
      Pattern.compile(
          "([+-]?)([\\d.,][\\d.,'’ ]*?)([eE][+-]?\\d{1,4})? ?(%|[A-Za-zµ]+(?: [a-z]+)?)?(?:/(?:s|m|min))?");
  private static final Map<ParseOptions.Decimal, Pattern> FORMS =
      Map.of(
          ParseOptions.Decimal.POINT,
              Pattern.compile("(\\d*|[1-9]\\d{0,2}(?:[,'’ ]\\d{3})+)(?:\\.(\\d*))?"),
          ParseOptions.Decimal.COMMA,
              Pattern.compile("(\\d*|[1-9]\\d{0,2}(?:[.'’ ]\\d{3})+)(?:,(\\d*))?"));
  private static final int LONGEST = 64;

  /** The suffixes of Grafana's formatted values. */
  private static final Map<String, Double> UNITS =
      new HashMap<>(
          Map.of(
              "%",
              1.0, "B", 1.0, "K", 1e3, "Mil", 1e6, "Bil", 1e9, "s", 1.0, "ms", 1e-3, "µs", 1e-6,
              "ns", 1e-9, "min", 60.0));

  static {
    for (int power = 1; power <= 5; power++) {
      UNITS.put("KMGTP".charAt(power - 1) + "iB", Math.pow(1024, power));
      UNITS.put("kMGTP".charAt(power - 1) + "B", Math.pow(1000, power));
      UNITS.put("KMGTP".charAt(power - 1) + "ib", Math.pow(1024, power));
      UNITS.put("kMGTP".charAt(power - 1) + "b", Math.pow(1000, power));
      UNITS.put("kMGTP".charAt(power - 1) + "p", Math.pow(1000, power));
    }
    for (String counted :
        List.of("b", "p", "c", "ops", "req", "rd", "wr", "io", "evt", "msg", "rec", "rows")) {
      UNITS.put(counted, 1.0);
      for (int power = 1; power <= 4; power++) {
        UNITS.put("KMBT".charAt(power - 1) + " " + counted, Math.pow(1000, power));
      }
    }
  }

  private final Set<ParseOptions.Decimal> shown = EnumSet.noneOf(ParseOptions.Decimal.class);
  private final ParseOptions.@Nullable Decimal given;

  NumberNormalizer(ParseOptions.@Nullable Decimal given) {
    this.given = given;
  }

  /** Notes what a cell shows of the decimal mark. */
  void study(String cell) {
    boolean unseen =
        (cell.indexOf('.') >= 0 && !shown.contains(ParseOptions.Decimal.POINT))
            || (cell.indexOf(',') >= 0 && !shown.contains(ParseOptions.Decimal.COMMA));
    Matcher number = unseen ? parts(cell) : null;
    if (number != null) {
      Map<ParseOptions.Decimal, String> readings = readings(number.group(2));
      if (readings.size() == 1) {
        shown.addAll(readings.keySet());
      }
    }
  }

  /** A cell as a plain number, or else as it is. */
  String plain(String cell, SourcePosition origin) {
    if (given != ParseOptions.Decimal.COMMA
        && !shown.contains(ParseOptions.Decimal.COMMA)
        && StringUtils.containsOnly(cell, "0123456789.")
        && cell.indexOf('.') == cell.lastIndexOf('.')) {
      return cell;
    }
    Matcher number = parts(cell);
    Map<ParseOptions.Decimal, String> readings =
        number == null ? Map.of() : readings(number.group(2));
    if (given != null && readings.size() == 1 && !readings.containsKey(given)) {
      throw new UserError(
          origin
              + ": the number "
              + BadRecord.quote(cell)
              + " doesn't have the decimal mark that --decimal names.");
    }
    if (number == null || readings.isEmpty()) {
      return cell;
    }
    String digits =
        Set.copyOf(readings.values()).size() == 1
            ? readings.values().iterator().next()
            : readings.get(mark(cell, origin));
    String plain = number.group(1) + digits + Objects.toString(number.group(3), "");
    return number.group(4) == null
        ? plain
        : new BigDecimal(plain)
            .multiply(BigDecimal.valueOf(requireNonNull(UNITS.get(number.group(4)))))
            .toString();
  }

  private static @Nullable Matcher parts(String cell) {
    Matcher number = NUMBER.matcher(StringUtils.replaceChars(cell, "\u00a0\u202f−", "  -"));
    return cell.length() <= LONGEST
            && number.matches()
            && (number.group(4) == null || UNITS.containsKey(number.group(4)))
        ? number
        : null;
  }

  private static Map<ParseOptions.Decimal, String> readings(String digits) {
    Map<ParseOptions.Decimal, String> readings = new EnumMap<>(ParseOptions.Decimal.class);
    FORMS.forEach(
        (mark, form) -> {
          Matcher match = form.matcher(digits);
          if (match.matches() && !StringUtils.getDigits(digits).isEmpty()) {
            readings.put(
                mark,
                StringUtils.getDigits(match.group(1))
                    + (match.group(2) == null ? "" : "." + match.group(2)));
          }
        });
    return readings;
  }

  private ParseOptions.Decimal mark(String cell, SourcePosition origin) {
    if (given != null || shown.size() == 1) {
      return given != null ? given : shown.iterator().next();
    }
    if (shown.isEmpty() && cell.indexOf(',') < 0) {
      return ParseOptions.Decimal.POINT;
    }
    throw new UserError(
        origin
            + ": the mark in "
            + BadRecord.quote(cell)
            + " could be for decimals or for thousands, and "
            + (shown.isEmpty()
                ? "no other number settles it"
                : "the file has numbers of both kinds")
            + ". Say which with --decimal comma or --decimal point.");
  }
}
