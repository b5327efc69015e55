package dev.tidemark.cli.inputs.files;

import static java.util.Objects.requireNonNull;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import dev.tidemark.models.series.Measurement;
import dev.tidemark.models.series.Sample;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.zip.GZIPOutputStream;

/** Writes Tidemark's CSV, with timestamps in epoch seconds. */
public final class SampleCsvWriter implements Closeable {
  private final CsvWriter csv;

  public SampleCsvWriter(Path file) throws IOException {
    Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
    OutputStream bytes = Files.newOutputStream(file);
    csv =
        CsvWriter.builder()
            .lineDelimiter(LineDelimiter.LF)
            .build(file.toString().endsWith(".gz") ? new GZIPOutputStream(bytes) : bytes);
    csv.writeRecord(SampleFiles.COLUMNS);
  }

  public void write(Sample sample) {
    Measurement measurement = sample.measurement();
    csv.writeRecord(
        plain(measurement.time() / 1000.0),
        sample.series().name(),
        sample.series().resource(),
        plain(measurement.value()),
        plain(measurement.metadata().capacity()),
        Objects.toString(measurement.metadata().pool(), ""));
  }

  private static String plain(double number) {
    return Double.isNaN(number)
        ? ""
        : BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
  }

  @Override
  public void close() throws IOException {
    csv.close();
  }
}
