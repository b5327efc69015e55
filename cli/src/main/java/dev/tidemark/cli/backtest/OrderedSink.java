package dev.tidemark.cli.backtest;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.flink.api.common.eventtime.TimestampAssigner;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.util.function.SerializableFunction;
import org.apache.flink.util.function.SerializableSupplier;

/**
 * Hands records to the command in order of time and key, so that its files are the same, byte for
 * byte, at any parallelism. It must run as a single subtask.
 */
record OrderedSink<T>(SerializableSupplier<Consumer<T>> target, SerializableFunction<T, String> key)
    implements Sink<T> {
  @Override
  public SinkWriter<T> createWriter(WriterInitContext context) {
    Consumer<T> out = target.get();
    NavigableMap<Long, List<T>> open = new TreeMap<>();
    return new SinkWriter<>() {
      @Override
      public void write(T record, SinkWriter.Context at) {
        Long time = at.timestamp();
        if (time == null || time == TimestampAssigner.NO_TIMESTAMP) {
          out.accept(record);
        } else {
          open.computeIfAbsent(time, unused -> new ArrayList<>()).add(record);
        }
      }

      @Override
      public void writeWatermark(Watermark watermark) {
        release(watermark.getTimestamp());
      }

      @Override
      public void flush(boolean endOfInput) {
        if (endOfInput) {
          release(Long.MAX_VALUE);
        }
      }

      private void release(long through) {
        Map<Long, List<T>> closed = open.headMap(through, true);
        for (List<T> records : closed.values()) {
          records.sort(Comparator.comparing(key));
          records.forEach(out);
        }
        closed.clear();
      }

      @Override
      public void close() {}
    };
  }
}
