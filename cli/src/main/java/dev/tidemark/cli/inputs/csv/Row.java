package dev.tidemark.cli.inputs.csv;

import dev.tidemark.job.wire.BadRecord;
import dev.tidemark.job.wire.SampleFields;
import dev.tidemark.job.wire.Timestamps;
import dev.tidemark.operators.records.InputRecord;
import dev.tidemark.operators.records.SourcePosition;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.lang3.StringUtils;

/** One row of a file. A column that it lacks is empty. */
public final class Row {
  final List<String> cells;
  private final SourcePosition origin;
  private final ParseOptions dialect;
  private final DateNormalizer dates;
  private final NumberNormalizer numbers;

  Row(
      List<String> cells,
      SourcePosition origin,
      ParseOptions dialect,
      DateNormalizer dates,
      NumberNormalizer numbers) {
    this.cells = cells;
    this.origin = origin;
    this.dialect = dialect;
    this.dates = dates;
    this.numbers = numbers;
  }

  public SourcePosition origin() {
    return origin;
  }

  public InputRecord.Rejected refused(BadRecord why) {
    return why.at(origin, String.join(",", cells));
  }

  /** Passes on a sample of this row, or why there is none. */
  public void emit(Consumer<InputRecord> out, long time, SampleFields fields) {
    try {
      out.accept(new InputRecord.Accepted(fields.at(time), origin));
    } catch (BadRecord e) {
      out.accept(refused(e));
    }
  }

  public String cell(int column) {
    return column >= 0 && column < cells.size() ? DelimitedFile.strip(cells.get(column)) : "";
  }

  public List<String> cells() {
    return cells.stream().map(DelimitedFile::strip).toList();
  }

  /** The cell, written like 1234.5 if it is a number. */
  public String number(int column) {
    return numbers.plain(cell(column), origin);
  }

  public long time(int column) throws BadRecord {
    String text = SampleFields.required("timestamp", cell(column));
    // An epoch number with its thousands marked can't be anything else.
    boolean grouped =
        text.length() >= 13
            && text.length() <= 26
            && !Character.isDigit(text.charAt(text.length() - 4))
            && text.matches("\\d{1,3}([,.' \u00a0\u202f]\\d{3}){3,}");
    return Timestamps.parse(
        grouped ? StringUtils.getDigits(text) : dates.plain(text, origin),
        dialect.zone(),
        dialect.now());
  }
}
