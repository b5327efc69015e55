package dev.tidemark.models.network;

import dev.tidemark.models.storage.Floats;
import dev.tidemark.models.storage.Lists;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntPredicate;

/**
 * A dense layer: a row of weights for each input, and a last row of biases. A batch has an array
 * for each input or unit and a column for each sample, which makes the inner loops long.
 */
final class Layer {
  /**
   * A batch of fewer columns loops along the weights' rows instead. Short loops are slow, and once
   * Java has seen many it stops vectorising the long ones too.
   */
  private static final int NARROW = 48;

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

  float[][] forward(float[][] in) {
    return addForward(in, MatrixKernels.zeros(outputs(), in[0].length));
  }

  /** Adds the layer's output to what is there, and returns that. */
  float[][] addForward(float[][] in, float[][] out) {
    if (in[0].length < NARROW) {
      return addForwardByColumn(in, out);
    }
    for (int output = 0; output < out.length; output++) {
      MatrixKernels.add(out[output], rows[inputs()][output]);
    }
    MatrixKernels.addProduct(out, rows, in);
    return out;
  }

  private float[][] addForwardByColumn(float[][] in, float[][] out) {
    int[] scratch = new int[inputs()];
    float[][] columns = MatrixKernels.transpose(in, in[0].length);
    for (int column = 0; column < columns.length; column++) {
      float[] sums = rows[inputs()].clone();
      MatrixKernels.addCombination(sums, columns[column], rows, scratch);
      for (int output = 0; output < sums.length; output++) {
        out[output][column] += sums[output];
      }
    }
    return out;
  }

  /**
   * Adds the gradient of a layer's weights to this one, from its inputs and its outputs' gradient.
   */
  void addGradient(float[][] in, float[][] outGradient) {
    float[][] bySample = MatrixKernels.transpose(outGradient, in[0].length);
    int[] scratch = new int[bySample.length];
    for (int input = 0; input < inputs(); input++) {
      MatrixKernels.addCombination(rows[input], in[input], bySample, scratch);
    }
    for (float[] gradient : bySample) {
      MatrixKernels.add(rows[inputs()], gradient);
    }
  }

  /** The gradient of the inputs, from that of the outputs. */
  float[][] backward(float[][] outGradient) {
    float[][] inGradient = MatrixKernels.zeros(inputs(), outGradient[0].length);
    int[] scratch = new int[outputs()];
    for (int input = 0; input < inGradient.length; input++) {
      MatrixKernels.addCombination(inGradient[input], rows[input], outGradient, scratch);
    }
    return inGradient;
  }

  /** The same for one sample, and 0 for the inputs that weren't active. */
  float[] inputGradients(float[] outGradients, IntPredicate active) {
    float[] gradients = new float[inputs()];
    for (int input = 0; input < gradients.length; input++) {
      if (active.test(input)) {
        gradients[input] = MatrixKernels.dot(rows[input], outGradients);
      }
    }
    return gradients;
  }

  void write(DataOutput out) throws IOException {
    Lists.write(out, Arrays.asList(rows), (row, to) -> Floats.write(to, row));
  }

  static Layer read(DataInput in) throws IOException {
    return new Layer(Lists.read(in, Floats::read).toArray(float[][]::new));
  }
}
