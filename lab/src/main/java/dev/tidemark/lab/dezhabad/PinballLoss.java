package dev.tidemark.lab.dezhabad;

import org.nd4j.common.primitives.Pair;
import org.nd4j.linalg.activations.IActivation;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.lossfunctions.ILossFunction;

/** The pinball loss of one output for each level. Every label is the same actual value. */
public final class PinballLoss implements ILossFunction {

  private final double[] levels;

  PinballLoss(double[] levels) {
    this.levels = levels;
  }

  /**
   * Less the level where the output is under its label, and one less the level where it is over.
   */
  private INDArray slopes(INDArray labels, INDArray outputs) {
    return outputs
        .gt(labels)
        .castTo(outputs.dataType())
        .subiRowVector(Nd4j.create(levels).castTo(outputs.dataType()));
  }

  @Override
  public INDArray computeScoreArray(
      INDArray labels, INDArray outputs, IActivation identity, INDArray mask) {
    return slopes(labels, outputs).muli(outputs.sub(labels)).sum(true, 1);
  }

  @Override
  public double computeScore(
      INDArray labels, INDArray outputs, IActivation identity, INDArray mask, boolean average) {
    return computeScoreArray(labels, outputs, identity, mask).sumNumber().doubleValue()
        / (average ? labels.size(0) : 1);
  }

  @Override
  public INDArray computeGradient(
      INDArray labels, INDArray outputs, IActivation identity, INDArray mask) {
    return slopes(labels, outputs);
  }

  @Override
  public Pair<Double, INDArray> computeGradientAndScore(
      INDArray labels, INDArray outputs, IActivation identity, INDArray mask, boolean average) {
    return new Pair<>(
        computeScore(labels, outputs, identity, mask, average), slopes(labels, outputs));
  }

  @Override
  public String name() {
    return "pinball";
  }
}
