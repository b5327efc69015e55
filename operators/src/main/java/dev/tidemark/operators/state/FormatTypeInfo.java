package dev.tidemark.operators.state;

import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.java.typeutils.GenericTypeInfo;

/** The type of a stream whose values have a {@link Format}. It never uses its superclass's Kryo. */
final class FormatTypeInfo<T> extends GenericTypeInfo<T> {
  private final Format<T> format;

  FormatTypeInfo(Format<T> format, Class<T> type) {
    super(type);
    this.format = format;
  }

  @Override
  public TypeSerializer<T> createSerializer(SerializerConfig config) {
    return format.serializer();
  }
}
