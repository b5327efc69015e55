package dev.tidemark.models.forecast.calibration;

import dev.tidemark.models.storage.Codecs;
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
    Codecs.write(out, queues, PendingForecasts::write);
  }

  public static DistantForecasts read(DataInput in) throws IOException {
    return new DistantForecasts(Codecs.read(in, HorizonCalibrator::readDistant));
  }
}
