package dev.tidemark.job.settings;

import de.focus_shift.jollyday.core.Holiday;
import de.focus_shift.jollyday.core.HolidayManager;
import de.focus_shift.jollyday.core.HolidayType;
import de.focus_shift.jollyday.core.ManagerParameters;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/** Public holidays by country and region, from Jollyday. */
public final class PublicHolidays {
  private PublicHolidays() {}

  /** Checks an ISO 3166 code of a country, or of one of its regions. */
  static String place(String text) {
    String[] codes = text.toLowerCase(Locale.ROOT).split("-", 2);
    if (HolidayManager.getSupportedCalendarCodes().stream().noneMatch(codes[0]::equalsIgnoreCase)) {
      throw Parsers.expected(
          "the code of a country whose holidays are known, such as US or DE-BY", text);
    }
    Set<String> regions =
        new TreeSet<>(manager(codes[0]).getCalendarHierarchy().getChildren().keySet());
    if (codes.length > 1 && !regions.contains(codes[1])) {
      throw Parsers.expected(
          regions.isEmpty()
              ? "the country alone"
              : "one of the regions " + String.join(", ", regions).toUpperCase(Locale.ROOT),
          text);
    }
    return text.toUpperCase(Locale.ROOT);
  }

  /** From one date to another, both included, in order. */
  public static List<LocalDate> between(String place, LocalDate first, LocalDate last) {
    String[] codes = place.toLowerCase(Locale.ROOT).split("-", 2);
    return manager(codes[0])
        .getHolidays(
            first, last, HolidayType.PUBLIC_HOLIDAY, Arrays.copyOfRange(codes, 1, codes.length))
        .stream()
        .map(Holiday::getDate)
        .distinct()
        .sorted()
        .toList();
  }

  private static HolidayManager manager(String country) {
    return HolidayManager.getInstance(ManagerParameters.create(country));
  }
}
