package dev.tidemark.lab.dezhabad;

import dev.tidemark.job.racann.Dl4jRacannBackend;
import dev.tidemark.lab.compare.BenchmarkModel;
import dev.tidemark.lab.compare.Split;
import dev.tidemark.lab.compare.Target;
import dev.tidemark.models.forecast.features.HorizonFeatures;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.deeplearning4j.nn.conf.NeuralNetConfiguration;
import org.deeplearning4j.nn.conf.layers.DenseLayer;
import org.deeplearning4j.nn.conf.layers.OutputLayer;
import org.deeplearning4j.nn.conf.layers.recurrent.LastTimeStep;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.deeplearning4j.nn.weights.WeightInit;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.learning.config.Adam;

/** Networks with one output for each level, trained jointly by pinball loss on Deeplearning4j. */
public enum QuantileNetwork implements BenchmarkModel {
  /** No hidden layer: linear quantile regression. */
  LINEAR,
  MLP,
  /** Reads the last twelve steps in order, each beside the horizon's inputs. */
  LSTM;

  private static final int BATCH = 256;
  private static final int EPOCHS = 12;
  private static final int FEWEST_UPDATES = 150;
  private static final int UNITS = 48;
  private static final int STEPS = 12;
  private static final double RATE = 0.004;

  @Override
  public List<QuantileForecast> run(Split split) {
    double[] levels = QuantileForecast.levels(split);
    MultiLayerNetwork network = build(split.train().get(0).inputs().length, levels);
    Random random = new Random(1);
    int updates = Math.max(FEWEST_UPDATES, EPOCHS * split.train().size() / BATCH);
    for (int update = 0; update < updates; update++) {
      List<Target> batch =
          random.ints(BATCH, 0, split.train().size()).mapToObj(split.train()::get).toList();
      network.setLearningRate(RATE * (1 - (double) update / updates));
      network.fit(
          inputs(batch),
          Dl4jRacannBackend.matrix(
              batch.stream()
                  .map(
                      target -> {
                        float[] labels = new float[levels.length];
                        Arrays.fill(labels, target.change());
                        return labels;
                      })
                  .toArray(float[][]::new)));
    }
    List<QuantileForecast> guesses = new ArrayList<>();
    for (int from = 0; from < split.test().size(); from += BATCH) {
      List<Target> batch = split.test().subList(from, Math.min(split.test().size(), from + BATCH));
      float[] changes = network.output(inputs(batch)).dup('c').data().asFloat();
      IntStream.range(0, batch.size())
          .forEach(
              i ->
                  guesses.add(
                      QuantileForecast.ofChanges(
                          batch.get(i),
                          level -> changes[i * levels.length + level],
                          levels.length - 1)));
    }
    return guesses;
  }

  private MultiLayerNetwork build(int width, double[] levels) {
    NeuralNetConfiguration.ListBuilder layers =
        new NeuralNetConfiguration.Builder()
            .seed(1)
            .weightInit(this == LINEAR ? WeightInit.ZERO : WeightInit.XAVIER)
            .l2(1e-4)
            .updater(new Adam(RATE))
            .list();
    if (this == MLP) {
      layers.layer(
          new DenseLayer.Builder().nIn(width).nOut(UNITS).activation(Activation.RELU).build());
      layers.layer(
          new DenseLayer.Builder().nIn(UNITS).nOut(UNITS).activation(Activation.RELU).build());
    } else if (this == LSTM) {
      layers.layer(
          new LastTimeStep(
              new org.deeplearning4j.nn.conf.layers.LSTM.Builder()
                  .nIn(1 + HorizonFeatures.INPUTS)
                  .nOut(UNITS)
                  .activation(Activation.TANH)
                  .build()));
    }
    MultiLayerNetwork network =
        new MultiLayerNetwork(
            layers
                .layer(
                    new OutputLayer.Builder(new PinballLoss(levels))
                        .nIn(this == LINEAR ? width : UNITS)
                        .nOut(levels.length)
                        .activation(Activation.IDENTITY)
                        .build())
                .build());
    network.init();
    return network;
  }

  private INDArray inputs(List<Target> batch) {
    if (this != LSTM) {
      return Dl4jRacannBackend.matrix(batch.stream().map(Target::inputs).toArray(float[][]::new));
    }
    float[] values = new float[batch.size() * (1 + HorizonFeatures.INPUTS) * STEPS];
    int at = 0;
    for (Target target : batch) {
      for (int lag = STEPS - 1; lag >= 0; lag--) {
        values[at++] = target.features().inputs()[lag];
      }
      for (float input : target.atHorizon().inputs()) {
        Arrays.fill(values, at, at + STEPS, input);
        at += STEPS;
      }
    }
    return Nd4j.create(values, batch.size(), 1 + HorizonFeatures.INPUTS, STEPS);
  }
}
