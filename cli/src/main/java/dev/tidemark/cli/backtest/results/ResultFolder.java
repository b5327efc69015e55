package dev.tidemark.cli.backtest.results;

import static java.util.Objects.requireNonNull;

import dev.tidemark.job.settings.UserError;
import dev.tidemark.operators.records.OutputRecord;
import dev.tidemark.operators.records.OutputTopic;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;

/** A JSON Lines file for each output, present even when empty, and {@code summary.json}. */
public final class ResultFolder implements AutoCloseable {
  private final Map<OutputTopic, OutputStream> files = new EnumMap<>(OutputTopic.class);

  public ResultFolder(Path folder) {

    try {
      Files.createDirectories(folder);
      // A run that fails must not leave an earlier run's summary beside its own files.
      Files.deleteIfExists(folder.resolve("summary.json"));
      Files.deleteIfExists(folder.resolve("report.html"));
      for (OutputTopic output : OutputTopic.values()) {
        files.put(
            output,
            new BufferedOutputStream(
                Files.newOutputStream(folder.resolve(output.label() + ".jsonl")), 1 << 16));
      }
    } catch (IOException e) {
      throw UserError.of(folder, e);
    }
  }

  public void write(OutputRecord record) {
    OutputStream file = requireNonNull(files.get(record.output()));
    Uncheck.run(() -> file.write(record.json()));
    Uncheck.run(() -> file.write('\n'));
  }

  public void flush() throws IOException {
    for (OutputStream file : files.values()) {
      file.flush();
    }
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(files.values().toArray(Closeable[]::new));
  }
}
