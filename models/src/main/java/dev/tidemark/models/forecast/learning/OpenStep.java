package dev.tidemark.models.forecast.learning;

import dev.tidemark.models.forecast.features.Features;
import dev.tidemark.models.series.Hashes;
import dev.tidemark.models.series.SeriesKey;
import dev.tidemark.models.storage.Codecs;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * What a cohort holds of a step that it has begun to forecast: a count, and the few observations
 * that become examples. Those are the ones with the smallest hashes, so the order of arrival
 * doesn't matter.
 */
final class OpenStep {
  private static final Comparator<FeatureRecord> BY_HASH =
      Comparator.comparingLong(OpenStep::hash).thenComparing(FeatureRecord.BY_SERIES);

  final long step;
  final long length;
  int series;
  final List<FeatureRecord> chosen = new ArrayList<>();

  OpenStep(long step, long length) {
    this.step = step;
    this.length = length;
  }

  /** Constant series and excluded steps make no examples. */
  void add(FeatureRecord observation, int examples) {
    series++;
    if (observation.features().flags().constant() || !observation.reading().isLearnable()) {
      return;
    }
    int at = chosen.size();
    while (at > 0 && BY_HASH.compare(observation, chosen.get(at - 1)) < 0) {
      at--;
    }
    chosen.add(at, observation);
    if (chosen.size() > examples) {
      chosen.remove(chosen.size() - 1);
    }
  }

  private static long hash(FeatureRecord observation) {
    SeriesKey series = observation.reading().series();
    return Hashes.mix(
        Hashes.mix(observation.reading().time(), series.resource().hashCode()),
        series.name().hashCode());
  }

  void convert(UnaryOperator<Features> converter) {
    chosen.replaceAll(observation -> observation.converted(converter));
  }

  void write(DataOutput out) throws IOException {
    out.writeLong(step);
    out.writeLong(length);
    out.writeInt(series);
    Codecs.write(out, chosen, FeatureRecord::write);
  }

  static OpenStep read(DataInput in) throws IOException {
    OpenStep open = new OpenStep(in.readLong(), in.readLong());
    open.series = in.readInt();
    open.chosen.addAll(Codecs.read(in, FeatureRecord::read));
    return open;
  }
}
