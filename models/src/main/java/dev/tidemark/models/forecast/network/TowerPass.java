package dev.tidemark.models.forecast.network;

import java.util.Arrays;
import java.util.stream.IntStream;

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
    units =
        MatrixKernels.relu(
            weights
                .layers
                .get(Network.SERIES)
                .forward(
                    inputs,
                    MatrixKernels.zeros(
                        weights.layers.get(Network.SERIES).outputs(), members.length)));
    Layer join = weights.layers.get(Network.JOIN);
    float[][] ofTower = join.addForward(units, select(summary));
    for (int row = 0; row < summary.length && members.length < summary[0].length; row++) {
      for (int i = 0; i < members.length; i++) {
        summary[row][members[i]] = ofTower[row][i];
      }
    }
  }

  /** Adds the gradient of the two layers to the one given, and returns that. */
  Weights backward(float[][] summaryGradient, Weights gradient) {
    float[][] ofTower = select(summaryGradient);
    gradient.layers.get(Network.JOIN).addGradient(units, ofTower, Workspace.NONE);
    gradient
        .layers
        .get(Network.SERIES)
        .addGradient(inputs, unitGradient(ofTower, units), Workspace.NONE);
    return gradient;
  }

  /**
   * Adds the gradients of some samples' inputs, from those of their summaries. Each has a column.
   */
  void addInputGradients(int[] samples, float[][] summaryGradients, float[][] inputGradients) {
    int[] ofTower =
        IntStream.range(0, samples.length)
            .filter(i -> Arrays.binarySearch(members, samples[i]) >= 0)
            .toArray();
    if (ofTower.length > 0) {
      int[] columns =
          Arrays.stream(ofTower).map(i -> Arrays.binarySearch(members, samples[i])).toArray();
      float[][] unitGradients =
          unitGradient(
              MatrixKernels.columns(summaryGradients, ofTower),
              MatrixKernels.columns(units, columns));
      scatter(
          weights.layers.get(Network.SERIES).backward(unitGradients, Workspace.NONE),
          ofTower,
          inputGradients);
    }
  }

  private float[][] unitGradient(float[][] summaryGradient, float[][] active) {
    return MatrixKernels.reluBackward(
        weights.layers.get(Network.JOIN).backward(summaryGradient, Workspace.NONE), active);
  }

  private float[][] select(float[][] all) {
    return members.length == all[0].length ? all : MatrixKernels.columns(all, members);
  }

  private static void scatter(float[][] ofTower, int[] columns, float[][] all) {
    for (int row = 0; row < all.length; row++) {
      for (int i = 0; i < columns.length; i++) {
        all[row][columns[i]] += ofTower[row][i];
      }
    }
  }
}
