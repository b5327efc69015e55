package dev.tidemark.job.records;

import dev.tidemark.models.series.CalendarContext;
import java.time.DayOfWeek;

public record ContextRecord(int month, DayOfWeek weekday) {
  static ContextRecord of(CalendarContext context) {
    return new ContextRecord(context.month().getValue(), context.weekday());
  }
}
