package dev.tidemark.models.racann;

import dev.tidemark.models.series.CalendarContext;
import dev.tidemark.models.series.Hashes;
import dev.tidemark.models.storage.Codecs;
import dev.tidemark.models.storage.FloatArrays;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/**
 * The sub-networks and output nodes of one resource and window. Each is created when its context
 * first calls for it.
 */
public final class Racann {
  private final Map<String, float[]> parts = new TreeMap<>();

  public boolean knows(CalendarContext context) {
    return parts.containsKey(outputOf(context));
  }

  public RacannWeights assemble(CalendarContext context) {
    return new RacannWeights(
        part(context.month().name(), RacannWindow.INPUTS, RacannWeights.UNITS),
        part(context.weekday().name(), RacannWindow.INPUTS, RacannWeights.UNITS),
        part(outputOf(context), 2 * RacannWeights.UNITS, 1));
  }

  private static String outputOf(CalendarContext context) {
    return context.month() + "/" + context.weekday();
  }

  /** Glorot's uniform weights and zero biases, as Keras has them. */
  private float[] part(String name, int inputs, int units) {
    return parts.computeIfAbsent(
        name,
        unused -> {
          Random random = new Random(Hashes.mix(name.hashCode()));
          float[] weights = new float[(inputs + 1) * units];
          for (int i = 0; i < inputs * units; i++) {
            weights[i] = (float) Math.sqrt(6.0 / (inputs + units)) * (2 * random.nextFloat() - 1);
          }
          return weights;
        });
  }

  void write(DataOutput out) throws IOException {
    Codecs.writeMap(out, parts, (weights, to) -> FloatArrays.write(to, weights));
  }

  static Racann read(DataInput in) throws IOException {
    Racann racann = new Racann();
    racann.parts.putAll(Codecs.readMap(in, FloatArrays::read));
    return racann;
  }
}
