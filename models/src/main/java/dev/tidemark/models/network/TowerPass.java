package dev.tidemark.models.network;

import java.util.Arrays;

/**
 * The forward pass of one tower: the two layers from the series' inputs to the summary, for the
 * samples of a batch that use it.
 */
final class TowerPass {
  private final Weights weights;
  private final int[] members;
  private final float[][] inputs;
  private final float[][] units;

  /** Runs the layers on the members' columns, and adds the result to the summary. */
  TowerPass(Weights weights, int[] members, float[][] allInputs, float[][] summary) {
    this.weights = weights;
    this.members = members;
    inputs = select(allInputs);
    units = MatrixKernels.relu(weights.layers.get(Network.SERIES).forward(inputs));
    Layer join = weights.layers.get(Network.JOIN);
    if (members.length == summary[0].length) {
      join.addForward(units, summary);
    } else {
      scatter(join.forward(units), summary);
    }
  }

  /** Adds the gradient of the two layers to the one given, and returns that. */
  Weights backward(float[][] summaryGradient, Weights gradient) {
    float[][] own = select(summaryGradient);
    gradient.layers.get(Network.JOIN).addGradient(units, own);
    gradient.layers.get(Network.SERIES).addGradient(inputs, unitGradient(own));
    return gradient;
  }

  /** Adds the gradient of one sample's inputs, from that of its summary, if it is a member. */
  void addInputGradients(int sample, float[] summaryGradient, float[] inputGradients) {
    int column = Arrays.binarySearch(members, sample);
    if (column >= 0) {
      float[] unitGradients =
          weights
              .layers
              .get(Network.JOIN)
              .inputGradients(summaryGradient, unit -> units[unit][column] > 0);
      MatrixKernels.add(
          inputGradients,
          weights.layers.get(Network.SERIES).inputGradients(unitGradients, input -> true));
    }
  }

  private float[][] unitGradient(float[][] own) {
    return MatrixKernels.reluBackward(weights.layers.get(Network.JOIN).backward(own), units);
  }

  private float[][] select(float[][] all) {
    if (members.length == all[0].length) {
      return all;
    }
    float[][] selected = MatrixKernels.zeros(all.length, members.length);
    for (int row = 0; row < all.length; row++) {
      for (int i = 0; i < members.length; i++) {
        selected[row][i] = all[row][members[i]];
      }
    }
    return selected;
  }

  private void scatter(float[][] own, float[][] all) {
    for (int row = 0; row < all.length; row++) {
      for (int i = 0; i < members.length; i++) {
        all[row][members[i]] += own[row][i];
      }
    }
  }
}
