package dev.tidemark.cli.inputs.files;

import dev.tidemark.cli.inputs.csv.DelimitedFile;
import dev.tidemark.job.settings.UserError;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * Notices when a column that isn't understood tells series apart, which would otherwise be averaged
 * together.
 */
final class AmbiguousSeriesCheck {
  private static final int WATCHED = 100_000;

  private final boolean watching;
  private final DelimitedFile sheet;
  private final Map<String, Integer> values = new HashMap<>();
  private long clashes;

  AmbiguousSeriesCheck(boolean watching, DelimitedFile sheet) {
    this.watching = watching;
    this.sheet = sheet;
  }

  void add(String series, long time, String value) {
    if (watching) {
      Integer earlier =
          values.size() < WATCHED
              ? values.putIfAbsent(series + time, value.hashCode())
              : values.get(series + time);
      clashes += earlier != null && earlier != value.hashCode() ? 1 : 0;
    }
  }

  void check(Path file) {
    if (4 * clashes > values.size()) {
      throw unclear(file, sheet);
    }
  }

  static UserError unclear(Path file, DelimitedFile sheet) {
    return new UserError(
        file
            + ": it isn't clear which columns name a series. Say so with --entity-column, --resource-column and --value-column. It has "
            + sheet.describe()
            + ".");
  }
}
