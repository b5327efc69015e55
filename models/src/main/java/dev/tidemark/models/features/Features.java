package dev.tidemark.models.features;

import dev.tidemark.models.series.Context;
import dev.tidemark.models.storage.Floats;
import dev.tidemark.models.storage.Lists;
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
    Context context, float last, Standing standing, float[] inputs, List<Outlook> outlooks) {

  private static final long FIXED_BYTES = 1500;
  private static final long HORIZON_BYTES = 850;

  /** With the observation or the example that holds them. */
  public long heapBytes() {
    return FIXED_BYTES + HORIZON_BYTES * outlooks.size();
  }

  public void write(DataOutput out) throws IOException {
    context.write(out);
    out.writeFloat(last);
    standing.write(out);
    Floats.write(out, inputs);
    Lists.write(out, outlooks, Outlook::write);
  }

  public static Features read(DataInput in) throws IOException {
    return new Features(
        Context.read(in),
        in.readFloat(),
        Standing.read(in),
        Floats.read(in),
        Lists.read(in, Outlook::read));
  }
}
