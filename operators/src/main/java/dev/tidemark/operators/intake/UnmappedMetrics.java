package dev.tidemark.operators.intake;

import dev.tidemark.models.series.DisplayFormat;
import dev.tidemark.operators.records.InputRecord;
import java.util.LinkedHashSet;
import java.util.Set;

/** The unmapped metrics of an input, for the warning that a mapping selects none. */
public final class UnmappedMetrics {
  private static final int NAMED = 12;

  private final Set<String> names = new LinkedHashSet<>();
  private long count;

  public void add(InputRecord.Ignored ignored) {
    count += ignored.count();
    // A few of each record, since one measurement may have dozens of fields.
    ignored.names().stream()
        .filter(name -> !names.contains(name))
        .limit(Math.min(4, NAMED - names.size()))
        .forEach(names::add);
  }

  public long count() {
    return count;
  }

  public String advice() {
    return "The mapping selects none of "
        + count
        + " metrics, such as "
        + DisplayFormat.printable(String.join(", ", names))
        + ". Choose a preset or list metrics with the setting inputs.NAME.mapping.";
  }
}
