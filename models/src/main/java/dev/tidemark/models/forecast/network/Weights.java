package dev.tidemark.models.forecast.network;

import dev.tidemark.models.storage.Codecs;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.zip.CRC32;

/** The layers of one part of the network: the shared part, or a month's or a weekday's. */
public final class Weights {
  final List<Layer> layers;

  Weights(List<Layer> layers) {
    this.layers = layers;
  }

  /** Every row of every layer, to be read or changed in place. */
  List<float[]> rows() {
    List<float[]> rows = new ArrayList<>();
    layers.forEach(layer -> Collections.addAll(rows, layer.rows));
    return rows;
  }

  public Weights zeros() {
    return new Weights(
        layers.stream().map(layer -> new Layer(layer.inputs(), layer.outputs())).toList());
  }

  public Weights copy() {
    Weights copy = zeros();
    copy.add(this);
    return copy;
  }

  public void add(Weights other) {
    Iterator<float[]> others = other.rows().iterator();
    rows().forEach(row -> MatrixKernels.add(row, others.next()));
  }

  /** Whether the sum of the squares is finite, which Adam's second moment needs. */
  boolean isFinite() {
    float sum = 0;
    for (float[] row : rows()) {
      sum += MatrixKernels.dot(row, row);
    }
    return Float.isFinite(sum);
  }

  String checksum() {
    CRC32 checksum = new CRC32();
    for (float[] row : rows()) {
      ByteBuffer bytes = ByteBuffer.allocate(Float.BYTES * row.length);
      bytes.asFloatBuffer().put(row);
      checksum.update(bytes);
    }
    return Long.toHexString(checksum.getValue());
  }

  public void write(DataOutput out) throws IOException {
    Codecs.write(out, layers, Layer::write);
  }

  public static Weights read(DataInput in) throws IOException {
    return new Weights(Codecs.read(in, Layer::read));
  }
}
