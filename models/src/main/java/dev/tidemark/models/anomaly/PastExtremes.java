package dev.tidemark.models.anomaly;

import dev.tidemark.models.storage.Codecs;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;

/** The extremes of a series' past weeks and episodes. They change only when one of those ends. */
public final class PastExtremes {
  final List<MinMaxTable> weeks;
  final RecurrenceFilter recurrences;

  PastExtremes(List<MinMaxTable> weeks, RecurrenceFilter recurrences) {
    this.weeks = weeks;
    this.recurrences = recurrences;
  }

  public void write(DataOutput out) throws IOException {
    Codecs.write(out, weeks, MinMaxTable::write);
    recurrences.write(out);
  }

  public static PastExtremes read(DataInput in) throws IOException {
    return new PastExtremes(Codecs.read(in, MinMaxTable::read), RecurrenceFilter.read(in));
  }
}
