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
public record Traits(
    double capacity, @Nullable String pool, Map<String, String> labels, MemberStatus status) {
  public static final Traits NONE = new Traits(Double.NaN, null, Map.of(), MemberStatus.UNKNOWN);

  public Traits with(MemberStatus other) {
    return new Traits(capacity, pool, labels, other);
  }

  /** These traits under a pod's reported owner, in place of the one that its name suggests. */
  Traits ownedBy(Owner reported) {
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
    return new Traits(capacity, renamed, labels, status.updatedBy(MemberStatus.ownedBy(reported)));
  }

  /** These traits, with whatever the later ones state in their place. */
  public Traits updatedBy(Traits later) {
    return new Traits(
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

  public static Traits read(DataInput in) throws IOException {
    double capacity = in.readDouble();
    String pool = in.readUTF();
    int count = in.readUnsignedByte();
    Map<String, String> labels = count == 0 ? Map.of() : new TreeMap<>();
    for (int i = 0; i < count; i++) {
      labels.put(in.readUTF(), in.readUTF());
    }
    return new Traits(
        capacity,
        pool.isEmpty() ? null : pool,
        labels,
        StateVersion.of(in) < 2 ? MemberStatus.UNKNOWN : MemberStatus.read(in));
  }
}
