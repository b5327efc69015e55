package dev.tidemark.models.series;

import dev.tidemark.models.storage.StateVersion;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A series' metadata: its capacity, pool, labels and status.
 *
 * @param capacity in the values' unit; NaN when unknown
 */
public record SeriesMetadata(
    double capacity, @Nullable String pool, Map<String, String> labels, MemberStatus status) {
  public static final SeriesMetadata NONE =
      new SeriesMetadata(Double.NaN, null, Map.of(), MemberStatus.UNKNOWN);

  public SeriesMetadata with(MemberStatus other) {
    return new SeriesMetadata(capacity, pool, labels, other);
  }

  public SeriesMetadata withCapacity(double other) {
    return new SeriesMetadata(other, pool, labels, status);
  }

  /** This metadata under a pod's reported owner, in place of the one that its name suggests. */
  SeriesMetadata ownedBy(Owner reported) {
    Owner guessed = status.owner();
    String renamed = pool;
    if (pool != null && guessed != null && !guessed.name().equals(reported.name())) {
      String[] segments = pool.split("/", -1);
      int at = Arrays.asList(segments).lastIndexOf(guessed.name());
      if (at >= 0) {
        segments[at] = reported.name();
      }
      renamed = String.join("/", segments);
    }
    return new SeriesMetadata(
        capacity, renamed, labels, status.updatedBy(MemberStatus.ownedBy(reported)));
  }

  /** This metadata, with whatever the later one states in their place. */
  public SeriesMetadata updatedBy(SeriesMetadata later) {
    return new SeriesMetadata(
        Double.isNaN(later.capacity) ? capacity : later.capacity,
        later.pool == null ? pool : later.pool,
        later.labels.isEmpty() ? labels : later.labels,
        status.updatedBy(later.status));
  }

  public void write(DataOutput out) throws IOException {
    out.writeDouble(capacity);
    out.writeUTF(pool == null ? "" : pool);
    out.writeByte(labels.size());
    for (Map.Entry<String, String> label : labels.entrySet()) {
      out.writeUTF(label.getKey());
      out.writeUTF(label.getValue());
    }
    status.write(out);
  }

  public static SeriesMetadata read(DataInput in) throws IOException {
    double capacity = in.readDouble();
    String pool = in.readUTF();
    int count = in.readUnsignedByte();
    Map<String, String> labels = count == 0 ? Map.of() : new TreeMap<>();
    for (int i = 0; i < count; i++) {
      labels.put(in.readUTF(), in.readUTF());
    }
    return new SeriesMetadata(
        capacity,
        pool.isEmpty() ? null : pool,
        labels,
        StateVersion.of(in) < 2 ? MemberStatus.UNKNOWN : MemberStatus.read(in));
  }
}
