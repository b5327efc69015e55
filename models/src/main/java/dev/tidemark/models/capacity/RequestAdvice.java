package dev.tidemark.models.capacity;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * A better request for one container.
 *
 * @param container empty for a member that isn't measured by container
 */
public record RequestAdvice(String container, String resource, double request, double advised) {
  void write(DataOutput out) throws IOException {
    out.writeUTF(container);
    out.writeUTF(resource);
    out.writeDouble(request);
    out.writeDouble(advised);
  }

  static RequestAdvice read(DataInput in) throws IOException {
    return new RequestAdvice(in.readUTF(), in.readUTF(), in.readDouble(), in.readDouble());
  }
}
