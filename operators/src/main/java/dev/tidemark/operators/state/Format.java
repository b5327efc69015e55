package dev.tidemark.operators.state;

import dev.tidemark.models.storage.Codecs;
import java.io.Serializable;
import java.util.List;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;

/**
 * A versioned codec: how one kind of value is written, and how each version of it is read.
 *
 * @param name stored in every checkpoint, so it can never change
 * @param encoding writes the newest version
 * @param decodings one for each version, starting with version 1
 */
public record Format<T>(
    String name, Codecs.Encoding<T> encoding, List<Codecs.Decoding<T>> decodings)
    implements Serializable {
  int version() {
    return decodings.size();
  }

  public TypeSerializer<T> serializer() {
    return new FormatSerializer<>(name, version());
  }

  /** The type of a stream of these values. */
  public TypeInformation<T> type(Class<T> type) {
    return new FormatTypeInfo<>(this, type);
  }

  private Object writeReplace() {
    return new ByName(name);
  }

  private record ByName(String name) implements Serializable {
    private Object readResolve() {
      return Formats.named(name, 1);
    }
  }
}
