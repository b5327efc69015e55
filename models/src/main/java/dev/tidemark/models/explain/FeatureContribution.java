package dev.tidemark.models.explain;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneId;

/**
 * A feature's contribution to a forecast, under the name that an operator knows it by.
 *
 * @param influence its share in the forecast; NaN for a time, which gives rules whatever its
 *     influence
 * @param level its value, from 0 to 1; NaN if it has none that terms could describe
 */
public record FeatureContribution(
    String name, LinguisticVariable linguistic, float influence, float level) {
  /** The local time of day. */
  public static FeatureContribution daytime(long time, ZoneId zone) {
    return new FeatureContribution(
        "daytime",
        LinguisticVariable.DAYTIME,
        Float.NaN,
        Instant.ofEpochMilli(time).atZone(zone).toLocalTime().toSecondOfDay() / 86_400f);
  }

  public void write(DataOutput out) throws IOException {
    out.writeUTF(name);
    out.writeUTF(linguistic.name());
    out.writeFloat(influence);
    out.writeFloat(level);
  }

  public static FeatureContribution read(DataInput in) throws IOException {
    return new FeatureContribution(
        in.readUTF(), LinguisticVariable.valueOf(in.readUTF()), in.readFloat(), in.readFloat());
  }
}
