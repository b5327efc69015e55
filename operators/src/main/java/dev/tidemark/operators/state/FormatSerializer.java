package dev.tidemark.operators.state;

import java.io.IOException;
import java.util.Objects;
import org.apache.commons.io.function.Uncheck;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSchemaCompatibility;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/**
 * Flink's view of one version of a {@link Format}. Its name and its snapshot's can never change.
 */
public final class FormatSerializer<T> extends TypeSerializer<T> {

  private final String name;
  private final int version;

  FormatSerializer(String name, int version) {
    this.name = name;
    this.version = version;
  }

  private Format<T> format() {
    return Formats.named(name, version);
  }

  @Override
  public void serialize(T value, DataOutputView out) throws IOException {
    format().encoding().write(value, out);
  }

  @Override
  public T deserialize(DataInputView in) throws IOException {
    return format().decodings().get(version - 1).read(in);
  }

  @Override
  public T deserialize(T reuse, DataInputView in) throws IOException {
    return deserialize(in);
  }

  @Override
  public T copy(T value) {
    DataOutputSerializer bytes = new DataOutputSerializer(256);
    Uncheck.run(() -> serialize(value, bytes));
    return Uncheck.get(() -> deserialize(new DataInputDeserializer(bytes.wrapAsByteBuffer())));
  }

  @Override
  public T copy(T value, T reuse) {
    return copy(value);
  }

  @Override
  public void copy(DataInputView in, DataOutputView out) throws IOException {
    serialize(deserialize(in), out);
  }

  @Override
  public boolean isImmutableType() {
    return false;
  }

  @Override
  public TypeSerializer<T> duplicate() {
    return this;
  }

  @Override
  public @Nullable T createInstance() {
    return null;
  }

  @Override
  public int getLength() {
    return -1;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FormatSerializer<?> that
        && name.equals(that.name)
        && version == that.version;
  }

  @Override
  public int hashCode() {
    return Objects.hash(name, version);
  }

  @Override
  public TypeSerializerSnapshot<T> snapshotConfiguration() {
    Snapshot<T> snapshot = new Snapshot<>();
    snapshot.name = name;
    snapshot.version = version;
    return snapshot;
  }

  /** What a checkpoint records of the serializer: the format's name and version. */
  public static final class Snapshot<T> implements TypeSerializerSnapshot<T> {
    private String name = "";
    private int version;

    @Override
    public int getCurrentVersion() {
      return 1;
    }

    @Override
    public void writeSnapshot(DataOutputView out) throws IOException {
      out.writeUTF(name);
      out.writeInt(version);
    }

    @Override
    public void readSnapshot(int snapshotVersion, DataInputView in, ClassLoader loader)
        throws IOException {
      name = in.readUTF();
      version = in.readInt();
      Formats.named(name, version);
    }

    @Override
    public TypeSerializer<T> restoreSerializer() {
      return new FormatSerializer<>(name, version);
    }

    @Override
    public TypeSerializerSchemaCompatibility<T> resolveSchemaCompatibility(
        TypeSerializerSnapshot<T> stored) {
      if (!(stored instanceof Snapshot<T> old) || !old.name.equals(name)) {
        return TypeSerializerSchemaCompatibility.incompatible();
      }
      return old.version == version
          ? TypeSerializerSchemaCompatibility.compatibleAsIs()
          : TypeSerializerSchemaCompatibility.compatibleAfterMigration();
    }
  }
}
