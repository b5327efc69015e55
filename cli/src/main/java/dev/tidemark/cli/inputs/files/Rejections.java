package dev.tidemark.cli.inputs.files;

import static java.util.Objects.requireNonNull;

import dev.tidemark.cli.terminal.Console;
import dev.tidemark.operators.records.InputRecord;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Rows that couldn't be used, counted by reason. */
public final class Rejections {
  private final Map<String, Long> counts = new TreeMap<>();
  private final Map<String, InputRecord.Rejected> examples = new HashMap<>();

  public void add(InputRecord.Rejected row) {
    counts.merge(row.code(), 1L, Long::sum);
    examples.putIfAbsent(row.code(), row);
  }

  /** By code. */
  public Map<String, Long> counts() {
    return counts;
  }

  public void warn(Console console) {
    counts.forEach(
        (code, count) -> {
          InputRecord.Rejected first = requireNonNull(examples.get(code));
          console.warn(
              String.format(
                  Locale.ROOT,
                  "%,d %s rejected (%s). %s: %s",
                  count,
                  count == 1 ? "row" : "rows",
                  code,
                  first.origin(),
                  first.reason()));
        });
  }
}
