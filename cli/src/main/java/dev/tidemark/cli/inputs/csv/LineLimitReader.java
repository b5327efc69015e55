package dev.tidemark.cli.inputs.csv;

import dev.tidemark.job.settings.UserError;
import dev.tidemark.operators.records.SourcePosition;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Path;

/** Stops at a line that is too long, before it has filled the heap. */
final class LineLimitReader extends FilterReader {
  private static final int LONGEST = 64 << 20;
  private final Path file;
  private long line = 1;
  private int length;

  LineLimitReader(Path file, Reader text) {
    super(text);
    this.file = file;
  }

  @Override
  public int read(char[] into, int offset, int most) throws IOException {
    int count = super.read(into, offset, most);
    for (int at = offset; at < offset + count; at++) {
      line += into[at] == '\n' ? 1 : 0;
      length = into[at] == '\n' || into[at] == '\r' ? 0 : length + 1;
    }
    if (length > LONGEST) {
      throw new UserError(
          SourcePosition.line(file.toString(), line)
              + ": the line is longer than the limit of 64 MiB.");
    }
    return count;
  }
}
