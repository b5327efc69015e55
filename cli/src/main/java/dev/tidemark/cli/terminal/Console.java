package dev.tidemark.cli.terminal;

import com.google.errorprone.annotations.FormatMethod;
import dev.tidemark.models.series.DisplayFormat;
import java.io.PrintWriter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;

/** Results go to standard output; notes, warnings and progress to standard error. */
public record Console(PrintWriter out, PrintWriter err) {
  public static Console of(CommandSpec spec) {
    return new Console(spec.commandLine().getOut(), spec.commandLine().getErr());
  }

  @FormatMethod
  public void result(String format, @Nullable Object... values) {
    out.println(String.format(Locale.ROOT, format, values));
  }

  public void note(String text) {
    err.println(DisplayFormat.printable(text));
  }

  public void warn(String text) {
    note("warning: " + text);
  }

  public Progress progress(String task, long total) {
    return new Progress(task, total, err);
  }
}
