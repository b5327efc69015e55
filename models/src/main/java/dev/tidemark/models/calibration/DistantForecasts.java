package dev.tidemark.models.calibration;

import dev.tidemark.models.storage.Lists;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;

/** The waiting forecasts of a series' long horizons, of which few steps add or score one. */
public final class DistantForecasts {
  /** In the order of the horizons. */
  final List<PendingForecasts> queues;

  DistantForecasts(List<PendingForecasts> queues) {
    this.queues = queues;
  }

  public void write(DataOutput out) throws IOException {
    Lists.write(out, queues, PendingForecasts::write);
  }

  public static DistantForecasts read(DataInput in) throws IOException {
    return new DistantForecasts(Lists.read(in, HorizonCalibrator::readDistant));
  }
}
