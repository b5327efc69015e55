package dev.tidemark.cli.inputs.csv;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.tidemark.job.settings.UserError;
import dev.tidemark.job.wire.BadRecord;
import dev.tidemark.models.series.DisplayFormat;
import dev.tidemark.operators.records.InputRecord;
import dev.tidemark.operators.records.SourcePosition;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** A delimited file, from its header or first row on. */
public final class DelimitedFile {
  /** No such column. */
  public static final int NONE = -1;

  private static final int LINES_SEARCHED = 50;

  private final Path file;
  private final char separator;
  private final long firstLine;
  private final List<String> headings;

  /** Reads one row. */
  public interface RowReader {
    void read(Row row) throws BadRecord;
  }

  private DelimitedFile(Path file, char separator, long firstLine, List<String> headings) {
    this.file = file;
    this.separator = separator;
    this.firstLine = firstLine;
    this.headings = headings;
  }

  /**
   * The file that starts under the first line whose cells pass a test, at any separator.
   *
   * @param start of the file's text
   * @param test gets the cells in lower case
   */
  public static Optional<DelimitedFile> find(
      Path file, String start, Predicate<List<String>> test) {
    List<String> lines = start.lines().limit(LINES_SEARCHED).toList();
    for (int line = 0; line < lines.size(); line++) {
      String text = lines.get(line);
      Optional<DelimitedFile> found =
          sheets(file, line + 2, text)
              .filter(sheet -> test.test(sheet.names()))
              .max(Comparator.comparingInt(sheet -> sheet.headings.size()));
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }

  private static Stream<DelimitedFile> sheets(Path file, long firstLine, String line) {
    return Stream.of(',', ';', '\t', '|')
        .map(
            separator -> {
              try (CsvReader<CsvRecord> rows = reader(separator).ofCsvRecord(line)) {
                return new DelimitedFile(
                    file,
                    separator,
                    firstLine,
                    rows.stream()
                        .flatMap(row -> row.getFields().stream())
                        .map(DelimitedFile::strip)
                        .toList());
              } catch (CsvParseException | IOException e) {
                return new DelimitedFile(file, separator, firstLine, List.of());
              }
            });
  }

  static String strip(String cell) {
    return StringUtils.strip(cell, " \t\u00a0\u200b\r\n");
  }

  /** The same file, where the line that was found is no header but the first row. */
  public DelimitedFile withoutHeader() {
    return new DelimitedFile(file, separator, firstLine - 1, headings);
  }

  /** As they are written. */
  public List<String> headings() {
    return headings;
  }

  /** The headings, for a message. */
  public String describe() {
    return DisplayFormat.printable(StringUtils.abbreviate(String.join(", ", headings), 200));
  }

  /** In lower case. */
  public List<String> names() {
    return headings.stream().map(heading -> heading.toLowerCase(Locale.ROOT)).toList();
  }

  /** The column of a name, or {@link #NONE}. */
  public int column(String name) {
    List<String> names = names();
    String wanted = name.toLowerCase(Locale.ROOT);
    if (names.indexOf(wanted) != names.lastIndexOf(wanted)) {
      throw new UserError(
          SourcePosition.line(file.toString(), firstLine - 1)
              + ": two columns are named "
              + DisplayFormat.printable(name)
              + ".");
    }
    return names.indexOf(wanted);
  }

  /**
   * Reads the rows, after a first pass that settles how their dates and numbers are written.
   *
   * @param out gets the rows that the reader refuses
   */
  public void read(
      ParseOptions dialect,
      int timeColumn,
      int[] numberColumns,
      RowReader reader,
      Consumer<InputRecord> out) {
    readTables(
        dialect,
        timeColumn,
        numberColumns,
        row -> {
          requireWidth(row, headings.size());
          reader.read(row);
        },
        out);
  }

  /** An unquoted decimal comma shifts every later cell, and the row might still look right. */
  public void requireWidth(Row row, int columns) throws BadRecord {
    if (row.cells.size() > columns
        && (separator == ','
            || !String.join("", row.cells.subList(columns, row.cells.size())).isBlank())) {
      throw new BadRecord(
          "malformed", "the row has " + row.cells.size() + " cells, and the header " + columns);
    }
  }

  /** Like {@link #read}, for a file in which later headers may be wider than the first. */
  public void readTables(
      ParseOptions dialect,
      int timeColumn,
      int[] numberColumns,
      RowReader reader,
      Consumer<InputRecord> out) {
    DateNormalizer dates = new DateNormalizer(dialect.dateOrder());
    NumberNormalizer numbers = new NumberNormalizer(dialect.decimal());
    Function<CsvRecord, Row> rows =
        cells ->
            new Row(
                cells.getFields(),
                SourcePosition.line(file.toString(), cells.getStartingLineNumber() + firstLine - 1),
                dialect,
                dates,
                numbers);
    each(
        rows,
        row -> {
          dates.study(row.cell(timeColumn));
          Arrays.stream(numberColumns).forEach(column -> numbers.study(row.cell(column)));
        });
    each(
        rows,
        row -> {
          try {
            reader.read(row);
          } catch (BadRecord e) {
            out.accept(row.refused(e));
          }
        });
  }

  private void each(Function<CsvRecord, Row> rows, Consumer<Row> out) {
    TextFiles.read(
        file,
        text -> {
          for (long line = 1; line < firstLine; line++) {
            text.readLine();
          }
          long line = 0;
          try (CsvReader<CsvRecord> records = reader(separator).ofCsvRecord(text)) {
            for (CsvRecord record : records) {
              line = record.getStartingLineNumber();
              if (!record.getFields().stream().allMatch(String::isBlank)) {
                out.accept(rows.apply(record));
              }
            }
          } catch (CsvParseException e) {
            throw new UserError(
                file
                    + ", after line "
                    + (line + firstLine - 1)
                    + ": not valid CSV; is a quote left open?");
          }
          return line;
        });
  }

  private static CsvReader.CsvReaderBuilder reader(char separator) {
    return CsvReader.builder()
        .fieldSeparator(separator)
        .allowExtraFields(true)
        .allowMissingFields(true)
        .trimWhitespacesAroundQuotes(true);
  }
}
