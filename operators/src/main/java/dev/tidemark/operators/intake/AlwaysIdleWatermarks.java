package dev.tidemark.operators.intake;

import dev.tidemark.operators.records.InputRecord;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;

/** An always-idle watermark generator, for an input that must never hold event time back. */
public final class AlwaysIdleWatermarks implements WatermarkGenerator<InputRecord> {
  @Override
  public void onEvent(InputRecord input, long timestamp, WatermarkOutput output) {}

  @Override
  public void onPeriodicEmit(WatermarkOutput output) {
    output.markIdle();
  }
}
