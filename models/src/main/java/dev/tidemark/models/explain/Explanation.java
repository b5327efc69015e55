package dev.tidemark.models.explain;

import dev.tidemark.models.storage.Codecs;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * The feature attribution of one forecast.
 *
 * @param utilization the forecast itself, from 0 to 1; NaN if the series has no range to put it in
 */
public record Explanation(List<FeatureContribution> contributions, float utilization) {
  /** Of a forecast that wasn't looked into. */
  public static final Explanation NONE = new Explanation(List.of(), Float.NaN);

  /** The few factors with the most influence, greatest first. */
  public List<FeatureContribution> strongest(int count) {
    return contributions.stream()
        .filter(contribution -> contribution.influence() > 0)
        .sorted(Comparator.comparingDouble(contribution -> -contribution.influence()))
        .limit(count)
        .toList();
  }

  public Explanation with(FeatureContribution contribution) {
    return new Explanation(
        Stream.concat(contributions.stream(), Stream.of(contribution)).toList(), utilization);
  }

  public void write(DataOutput out) throws IOException {
    Codecs.write(out, contributions, FeatureContribution::write);
    out.writeFloat(utilization);
  }

  public static Explanation read(DataInput in) throws IOException {
    return new Explanation(Codecs.read(in, FeatureContribution::read), in.readFloat());
  }
}
