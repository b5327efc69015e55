package dev.tidemark.lab.benchmark;

import dev.tidemark.operators.records.InputRecord;
import dev.tidemark.operators.records.OutputRecord;
import dev.tidemark.operators.records.OutputTopic;
import dev.tidemark.operators.state.Formats;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;

/**
 * Rewrites 200 bytes of state for each sample, and writes a record of a forecast's size for each
 * step.
 */
final class PassThrough extends KeyedProcessFunction<String, InputRecord, OutputRecord> {
  private static final int STATE_BYTES = 200;
  private static final int RECORDS_OF_DIGITS = 16;

  private final byte[] record;
  private transient ValueState<byte[]> state;

  private PassThrough(int size) {
    // Digits at random, which compress about as badly as a forecast's.
    record =
        new Random(1)
            .ints((long) RECORDS_OF_DIGITS * size, 0, 10)
            .mapToObj(Integer::toString)
            .collect(Collectors.joining())
            .getBytes(StandardCharsets.UTF_8);
  }

  static DataStream<OutputRecord> of(DataStream<InputRecord> input, int recordBytes) {
    return input
        .keyBy(
            inputRecord -> ((InputRecord.Accepted) inputRecord).sample().series().id(),
            Types.STRING)
        .process(new PassThrough(recordBytes), Formats.OUTGOING.type(OutputRecord.class));
  }

  @Override
  public void open(OpenContext context) {
    state =
        getRuntimeContext()
            .getState(new ValueStateDescriptor<>("state", BytePrimitiveArraySerializer.INSTANCE));
  }

  @Override
  public void processElement(
      InputRecord inputRecord,
      KeyedProcessFunction<String, InputRecord, OutputRecord>.Context context,
      Collector<OutputRecord> out)
      throws IOException {
    byte[] bytes = Objects.requireNonNullElseGet(state.value(), () -> new byte[STATE_BYTES]);
    bytes[0]++;
    state.update(bytes);
    if (inputRecord.eventTime() % WarmFleet.STEP == 0) {
      int size = record.length / RECORDS_OF_DIGITS;
      int from = Math.floorMod(context.getCurrentKey().hashCode() * 31, record.length - size);
      out.collect(
          new OutputRecord(
              OutputTopic.FORECASTS,
              context.getCurrentKey(),
              Arrays.copyOfRange(record, from, from + size)));
    }
  }
}
