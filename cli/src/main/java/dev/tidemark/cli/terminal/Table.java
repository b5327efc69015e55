package dev.tidemark.cli.terminal;

import dev.tidemark.models.series.DisplayFormat;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Rows of text in aligned columns: the first to the left, the rest to the right. */
public final class Table {
  private final List<List<String>> rows = new ArrayList<>();

  public Table(String... headings) {
    rows.add(new ArrayList<>(List.of(headings)));
  }

  public Table add(String... cells) {
    rows.add(new ArrayList<>());
    return extend(Arrays.stream(cells));
  }

  /** Adds cells to the last row, which at first is the headings. */
  public Table extend(Stream<String> cells) {
    cells.map(DisplayFormat::printable).forEach(rows.get(rows.size() - 1)::add);
    return this;
  }

  /** A whole number with its thousands marked, or a dash for none. */
  public static String whole(double value) {
    return Double.isFinite(value) ? String.format(Locale.ROOT, "%,.0f", value) : "-";
  }

  public static String money(double amount) {
    return Math.abs(amount) < 100 ? String.format(Locale.ROOT, "%.2f", amount) : whole(amount);
  }

  /** A duration as people type it: 5m, 1h30m. */
  public static String duration(Duration duration) {
    return duration.toString().substring(2).toLowerCase(Locale.ROOT);
  }

  public static String percent(double share) {
    return Double.isFinite(share) ? String.format(Locale.ROOT, "%.1f%%", 100 * share) : "-";
  }

  public void print(Console console) {
    int[] widths = new int[rows.get(0).size()];
    rows.forEach(
        row -> Arrays.setAll(widths, column -> Math.max(widths[column], row.get(column).length())));
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int column = 0; column < widths.length; column++) {
        String padding = " ".repeat(widths[column] - row.get(column).length());
        line.append("  ")
            .append(column == 0 ? row.get(column) + padding : padding + row.get(column));
      }
      console.result("%s", line);
    }
  }
}
