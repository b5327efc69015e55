package dev.tidemark.job.calendar;

import dev.tidemark.models.series.CalendarEntry;
import dev.tidemark.models.series.Reading;
import dev.tidemark.operators.records.InputRecord;
import dev.tidemark.operators.state.Formats;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.stream.Streams;
import org.apache.flink.api.common.state.BroadcastState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.functions.co.BroadcastProcessFunction;
import org.apache.flink.util.Collector;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the entries that come through the calendar's topic, and gives each reading those that bear
 * on it.
 */
public final class LiveCalendar extends BroadcastProcessFunction<Reading, InputRecord, Reading> {
  /** Each subtask holds them all. */
  public static final int MOST_ENTRIES = 1000;

  public static final MapStateDescriptor<String, CalendarEntry> ENTRIES =
      new MapStateDescriptor<>(
          "calendar-entries", Types.STRING, Formats.CALENDAR_ENTRY.type(CalendarEntry.class));

  private static final Logger LOG = LoggerFactory.getLogger(LiveCalendar.class);

  private final CalendarLookup lookup;
  private transient boolean isLoaded;

  public LiveCalendar(CalendarLookup lookup) {
    this.lookup = lookup;
  }

  @Override
  public void processElement(
      Reading reading,
      BroadcastProcessFunction<Reading, InputRecord, Reading>.ReadOnlyContext context,
      Collector<Reading> out)
      throws Exception {
    if (!isLoaded) {
      Map<String, CalendarEntry> live = new HashMap<>();
      context
          .getBroadcastState(ENTRIES)
          .immutableEntries()
          .forEach(entry -> live.put(entry.getKey(), entry.getValue()));
      lookup.setLive(live);
      isLoaded = true;
    }
    out.collect(lookup.stamp(reading));
  }

  @Override
  public void processBroadcastElement(
      InputRecord input,
      BroadcastProcessFunction<Reading, InputRecord, Reading>.Context context,
      Collector<Reading> out)
      throws Exception {
    InputRecord.CalendarChange change = (InputRecord.CalendarChange) input;
    BroadcastState<String, CalendarEntry> entries = context.getBroadcastState(ENTRIES);
    CalendarEntry entry = change.entry();
    if (entry == null) {
      entries.remove(change.name());
    } else {
      entries.put(change.name(), entry);
    }
    List<CalendarEntry> all = Streams.of(entries.entries()).map(Map.Entry::getValue).toList();
    if (all.size() > MOST_ENTRIES) {
      String dropped =
          Collections.min(
                  all,
                  Comparator.comparingLong(CalendarEntry::to).thenComparing(CalendarEntry::name))
              .name();
      entries.remove(dropped);
      LOG.warn(
          "The calendar holds at most {} entries, so {}, which ends first, is dropped.",
          MOST_ENTRIES,
          dropped);
    }
    isLoaded = false;
  }
}
