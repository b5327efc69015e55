package dev.tidemark.job.records;

import dev.tidemark.models.series.Context;
import java.time.DayOfWeek;

public record ContextRecord(int month, DayOfWeek weekday) {
  static ContextRecord of(Context context) {
    return new ContextRecord(context.month().getValue(), context.weekday());
  }
}
