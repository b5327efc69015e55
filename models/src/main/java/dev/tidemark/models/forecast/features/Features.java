package dev.tidemark.models.forecast.features;

import dev.tidemark.models.series.CalendarContext;
import dev.tidemark.models.storage.Codecs;
import dev.tidemark.models.storage.FloatArrays;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;

/**
 * All that the network needs to forecast one series from one step.
 *
 * @param last the series' value at that step
 * @param inputs the inputs that all horizons share
 */
public record Features(
    CalendarContext context,
    float last,
    SeriesFlags flags,
    float[] inputs,
    List<HorizonFeatures> byHorizon) {

  private static final long FIXED_BYTES = 1500;
  private static final long HORIZON_BYTES = 850;

  /** With the observation or the example that holds them. */
  public long heapBytes() {
    return FIXED_BYTES + HORIZON_BYTES * byHorizon.size();
  }

  public void write(DataOutput out) throws IOException {
    context.write(out);
    out.writeFloat(last);
    flags.write(out);
    FloatArrays.write(out, inputs);
    Codecs.write(out, byHorizon, HorizonFeatures::write);
  }

  public static Features read(DataInput in) throws IOException {
    return new Features(
        CalendarContext.read(in),
        in.readFloat(),
        SeriesFlags.read(in),
        FloatArrays.read(in),
        Codecs.read(in, HorizonFeatures::read));
  }
}
