package dev.tidemark.cli.inputs.csv;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tidemark.job.settings.UserError;
import dev.tidemark.models.series.DisplayFormat;
import dev.tidemark.operators.records.SourcePosition;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.lang3.StringUtils;

/** Files as text, plain or gzipped: UTF-8, or UTF-16 with a byte-order mark. */
public final class TextFiles {
  private static final int BUFFER = 1 << 16;

  /** A header may follow a title, but must lie within this many characters. */
  private static final int PREAMBLE = 1 << 20;

  private TextFiles() {}

  /** Works on a file's text. */
  public interface Work<T> {
    T on(BufferedReader text) throws IOException;
  }

  public static <T> T read(Path file, Work<T> work) {
    try (InputStream raw = Files.newInputStream(file);
        InputStream bytes =
            file.toString().toLowerCase(Locale.ROOT).endsWith(".gz")
                ? new GZIPInputStream(raw, BUFFER)
                : raw;
        BOMInputStream marked =
            BOMInputStream.builder()
                .setInputStream(new BufferedInputStream(bytes, BUFFER))
                .setByteOrderMarks(
                    ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        BufferedReader text =
            new BufferedReader(
                new LineLimitReader(
                    file,
                    new InputStreamReader(
                        marked, requireNonNullElse(marked.getBOMCharsetName(), "UTF-8"))),
                BUFFER)) {
      return work.on(text);
    } catch (IOException e) {
      throw UserError.of(file, e);
    } catch (UncheckedIOException e) {
      throw UserError.of(file, requireNonNull(e.getCause()));
    }
  }

  /** The start of a file, which is all that is needed to recognise it. */
  public static String start(Path file) {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new UserError(
          file + ": not a regular file. Input is read twice, so save a pipe's output first.");
    }
    String start =
        read(
            file,
            text -> {
              char[] characters = new char[PREAMBLE];
              return new String(characters, 0, IOUtils.read(text, characters));
            });
    if (start.isBlank()) {
      throw new UserError(file + ": the file is empty.");
    }
    return start;
  }

  /** How a file starts, for a message. */
  public static String glimpse(String start) {
    return "it starts with '"
        + DisplayFormat.printable(
            StringUtils.abbreviate(start.strip().lines().findFirst().orElse(""), 80))
        + "'. Files must be UTF-8 text, or UTF-16 with a byte-order mark, and a gzipped one's name must end in .gz";
  }

  /** Passes on each line that isn't blank, with its place. */
  public static void lines(Path file, BiConsumer<String, SourcePosition> out) {
    read(
        file,
        text -> {
          long number = 1;
          for (String line = text.readLine(); line != null; line = text.readLine(), number++) {
            if (!line.isBlank()) {
              out.accept(line, SourcePosition.line(file.toString(), number));
            }
          }
          return number;
        });
  }
}
