package dev.tidemark.models.forecast.network;

import dev.tidemark.models.storage.Codecs;
import dev.tidemark.models.storage.FloatArrays;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.Random;

/**
 * A dense layer: a row of weights for each input, and a last row of biases. A batch has an array
 * for each input or unit and a column for each sample, which makes the inner loops long.
 */
final class Layer {
  final float[][] rows;

  Layer(int inputs, int outputs) {
    this(MatrixKernels.zeros(inputs + 1, outputs));
  }

  Layer(float[][] rows) {
    this.rows = rows;
  }

  /** Weights drawn evenly, with a variance of {@code gain} over the number of inputs. */
  static Layer random(int inputs, int outputs, double gain, Random random) {
    Layer layer = new Layer(inputs, outputs);
    float bound = (float) Math.sqrt(3 * gain / inputs);
    for (int input = 0; input < inputs; input++) {
      for (int output = 0; output < outputs; output++) {
        layer.rows[input][output] = bound * (2 * random.nextFloat() - 1);
      }
    }
    return layer;
  }

  int inputs() {
    return rows.length - 1;
  }

  int outputs() {
    return rows[0].length;
  }

  /** It overwrites the matrix that it returns. */
  float[][] forward(float[][] in, float[][] out) {
    for (int output = 0; output < out.length; output++) {
      Arrays.fill(out[output], rows[inputs()][output]);
    }
    MatrixKernels.addTransposedProduct(out, rows, in);
    return out;
  }

  /** Adds the layer's output to what is there, and returns that. */
  float[][] addForward(float[][] in, float[][] out) {
    for (int output = 0; output < out.length; output++) {
      MatrixKernels.add(out[output], rows[inputs()][output]);
    }
    MatrixKernels.addTransposedProduct(out, rows, in);
    return out;
  }

  /**
   * Adds the gradient of a layer's weights to this one, from its inputs and its outputs' gradient.
   */
  void addGradient(float[][] in, float[][] outGradient, Workspace space) {
    float[][] bySample = space.transposed(outGradient, in[0].length);
    MatrixKernels.addProduct(Arrays.copyOf(rows, inputs()), in, bySample);
    for (float[] gradient : bySample) {
      MatrixKernels.add(rows[inputs()], gradient);
    }
  }

  /** The gradient of the inputs, from that of the outputs. */
  float[][] backward(float[][] outGradient, Workspace space) {
    float[][] inGradient = space.zeros(inputs(), outGradient[0].length);
    MatrixKernels.addProduct(inGradient, rows, outGradient);
    return inGradient;
  }

  void write(DataOutput out) throws IOException {
    Codecs.write(out, Arrays.asList(rows), (row, to) -> FloatArrays.write(to, row));
  }

  static Layer read(DataInput in) throws IOException {
    return new Layer(Codecs.read(in, FloatArrays::read).toArray(float[][]::new));
  }
}
