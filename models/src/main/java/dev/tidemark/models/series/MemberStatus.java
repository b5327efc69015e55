package dev.tidemark.models.series;

import dev.tidemark.models.storage.Codecs;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * What a pool's member reports of itself, beside its use.
 *
 * @param ready whether it takes traffic; null if it doesn't say
 * @param limit the most that it can use; NaN if it doesn't say
 */
public record MemberStatus(@Nullable Boolean ready, double limit, @Nullable Owner owner) {
  public static final MemberStatus UNKNOWN = new MemberStatus(null, Double.NaN, null);

  public static MemberStatus ownedBy(@Nullable Owner owner) {
    return new MemberStatus(null, Double.NaN, owner);
  }

  MemberStatus updatedBy(MemberStatus later) {
    return later.equals(UNKNOWN)
        ? this
        : new MemberStatus(
            later.ready == null ? ready : later.ready,
            Double.isNaN(later.limit) ? limit : later.limit,
            later.owner == null ? owner : later.owner);
  }

  void write(DataOutput out) throws IOException {
    out.writeBoolean(equals(UNKNOWN));
    if (!equals(UNKNOWN)) {
      Codecs.writeNullable(out, ready, (known, to) -> to.writeBoolean(known));
      out.writeDouble(limit);
      Codecs.writeNullable(out, owner, Owner::write);
    }
  }

  static MemberStatus read(DataInput in) throws IOException {
    return in.readBoolean()
        ? UNKNOWN
        : new MemberStatus(
            Codecs.readNullable(in, DataInput::readBoolean),
            in.readDouble(),
            Codecs.readNullable(in, Owner::read));
  }
}
