package dev.tidemark.lab.nelson;

import dev.tidemark.job.racann.Dl4jRacannBackend;
import dev.tidemark.models.racann.Racann;
import dev.tidemark.models.racann.RacannBackend;
import dev.tidemark.models.racann.RacannWeights;
import dev.tidemark.models.racann.RacannWindow;
import dev.tidemark.models.series.CalendarContext;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.apache.commons.lang3.ArrayUtils;
import org.deeplearning4j.nn.conf.NeuralNetConfiguration;
import org.deeplearning4j.nn.conf.layers.DenseLayer;
import org.deeplearning4j.nn.conf.layers.OutputLayer;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.deeplearning4j.nn.weights.WeightInit;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.learning.config.Adam;
import org.nd4j.linalg.lossfunctions.LossFunctions;

/** A system, with the thesis's training settings. */
public enum ThesisArchitecture {
  /** A network of 28, 12 and 1 units for each context. */
  TSS(2000),
  /** Month and weekday sub-networks, and an output node for each context. */
  RACANN(10),
  /** One network of 28, 12, 12 and 1 units. */
  DNN(100);

  private static final double RATE = 0.001;

  final int epochs;

  ThesisArchitecture(int epochs) {
    this.epochs = epochs;
  }

  /** Some examples, as one batch. */
  record Batch(float[][] inputs, float[] labels) {}

  /** Trains a model for each of the batches' contexts, in their order. */
  Map<CalendarContext, Function<float[][], float[]>> train(
      Map<CalendarContext, Batch> batches, int rounds) {
    Map<CalendarContext, Function<float[][], float[]>> models = new LinkedHashMap<>();
    switch (this) {
      case TSS -> batches.forEach((context, batch) -> models.put(context, dense(1, batch, rounds)));
      case DNN -> {
        Function<float[][], float[]> single =
            dense(
                2,
                new Batch(
                    batches.values().stream()
                        .flatMap(batch -> Arrays.stream(batch.inputs))
                        .toArray(float[][]::new),
                    batches.values().stream()
                        .map(Batch::labels)
                        .reduce(new float[0], ArrayUtils::addAll)),
                rounds);
        batches.keySet().forEach(context -> models.put(context, single));
      }
      case RACANN -> {
        Racann racann = new Racann();
        RacannBackend backend = new Dl4jRacannBackend();
        // The thesis trains each context once. Later ones then move the sub-networks under earlier
        // ones,
        // so any further epochs go round the contexts.
        Map<CalendarContext, RacannBackend.Momentum> momenta = new HashMap<>();
        for (int done = 0; done < rounds; done += epochs) {
          int now = Math.min(epochs, rounds - done);
          batches.forEach(
              (context, batch) ->
                  momenta.put(
                      context,
                      backend.fit(
                          racann.assemble(context),
                          batch.inputs,
                          batch.labels,
                          now,
                          momenta.getOrDefault(context, RacannBackend.Momentum.NONE))));
        }
        batches
            .keySet()
            .forEach(
                context ->
                    models.put(context, rows -> backend.predict(racann.assemble(context), rows)));
      }
    }
    return models;
  }

  private static Function<float[][], float[]> dense(int hidden, Batch batch, int rounds) {
    NeuralNetConfiguration.ListBuilder layers =
        new NeuralNetConfiguration.Builder()
            .seed(1)
            .weightInit(WeightInit.XAVIER_UNIFORM)
            .updater(new Adam(RATE))
            .list();
    for (int layer = 0; layer < hidden; layer++) {
      layers.layer(
          new DenseLayer.Builder()
              .nIn(layer == 0 ? RacannWindow.INPUTS : RacannWeights.UNITS)
              .nOut(RacannWeights.UNITS)
              .activation(Activation.SIGMOID)
              .build());
    }
    MultiLayerNetwork network =
        new MultiLayerNetwork(
            layers
                .layer(
                    new OutputLayer.Builder(LossFunctions.LossFunction.MSE)
                        .nIn(RacannWeights.UNITS)
                        .nOut(1)
                        .activation(Activation.IDENTITY)
                        .build())
                .build());
    network.init();
    INDArray inputs = Dl4jRacannBackend.matrix(batch.inputs);
    INDArray labels = Nd4j.create(batch.labels, batch.labels.length, 1);
    for (int epoch = 0; epoch < rounds; epoch++) {
      network.fit(inputs, labels);
    }
    return rows -> network.output(Dl4jRacannBackend.matrix(rows)).data().asFloat();
  }
}
