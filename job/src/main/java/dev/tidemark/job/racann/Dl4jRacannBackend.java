package dev.tidemark.job.racann;

import dev.tidemark.models.racann.RacannBackend;
import dev.tidemark.models.racann.RacannWeights;
import dev.tidemark.models.racann.RacannWindow;
import java.util.Arrays;
import java.util.Map;
import org.deeplearning4j.nn.conf.NeuralNetConfiguration;
import org.deeplearning4j.nn.conf.WorkspaceMode;
import org.deeplearning4j.nn.conf.layers.DenseLayer;
import org.deeplearning4j.nn.conf.layers.OutputLayer;
import org.deeplearning4j.nn.graph.ComputationGraph;
import org.nd4j.common.util.ArrayUtil;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.learning.config.Adam;
import org.nd4j.linalg.lossfunctions.LossFunctions;
import org.nd4j.nativeblas.NativeOpsHolder;

/**
 * The Deeplearning4j backend of RACANN: one computation graph, into which each context's weights
 * are copied. Threads can't share it.
 */
public final class Dl4jRacannBackend implements RacannBackend {
  /** The thesis's, on the Bitbrains trace. */
  private static final double RATE = 0.01;

  private final ComputationGraph graph =
      new ComputationGraph(
          new NeuralNetConfiguration.Builder()
              .updater(new Adam(RATE))
              .trainingWorkspaceMode(WorkspaceMode.NONE)
              .inferenceWorkspaceMode(WorkspaceMode.NONE)
              .graphBuilder()
              .addInputs("inputs")
              .addLayer("month", subNetwork(), "inputs")
              .addLayer("weekday", subNetwork(), "inputs")
              .addLayer(
                  "output",
                  new OutputLayer.Builder(LossFunctions.LossFunction.MSE)
                      .nIn(2 * RacannWeights.UNITS)
                      .nOut(1)
                      .activation(Activation.IDENTITY)
                      .build(),
                  "month",
                  "weekday")
              .setOutputs("output")
              .build());

  static {
    prepare();
  }

  /** Sets ND4J up for small matrices in a large process. It must come before any other use. */
  public static void prepare() {
    // JavaCPP would measure the whole process at every allocation, and take Flink's memory for a
    // leak.
    System.getProperties().putIfAbsent("org.bytedeco.javacpp.maxphysicalbytes", "0");
    // More threads spend longer waiting for each other than working.
    Nd4j.getEnvironment().setMaxMasterThreads(1);
    Nd4j.getEnvironment().setMaxThreads(1);
    Nd4j.factory().blas().setMaxThreads(1);
    NativeOpsHolder.getInstance().getDeviceNativeOps().setOmpNumThreads(1);
  }

  public Dl4jRacannBackend() {
    graph.init();
  }

  private static DenseLayer subNetwork() {
    return new DenseLayer.Builder()
        .nIn(RacannWindow.INPUTS)
        .nOut(RacannWeights.UNITS)
        .activation(Activation.SIGMOID)
        .build();
  }

  @Override
  public float[] predict(RacannWeights assembled, float[][] inputs) {
    load(assembled);
    return graph.outputSingle(matrix(inputs)).data().asFloat();
  }

  @Override
  public Momentum fit(
      RacannWeights assembled, float[][] inputs, float[] labels, int epochs, Momentum momentum) {
    load(assembled);
    INDArray moments = graph.getUpdater().getStateViewArray();
    moments.assign(
        Nd4j.create(Arrays.copyOf(momentum.moments(), (int) moments.length()))
            .reshape(moments.shape()));
    graph.getConfiguration().setIterationCount(momentum.updates());
    INDArray[] features = {matrix(inputs)};
    INDArray[] targets = {Nd4j.create(labels, labels.length, 1)};
    for (int epoch = 0; epoch < epochs; epoch++) {
      graph.fit(features, targets);
    }
    layers(assembled)
        .forEach(
            (name, weights) ->
                System.arraycopy(
                    graph.getLayer(name).params().toFloatVector(), 0, weights, 0, weights.length));
    return new Momentum(moments.toFloatVector(), momentum.updates() + epochs);
  }

  private void load(RacannWeights assembled) {
    layers(assembled)
        .forEach((name, weights) -> graph.getLayer(name).params().data().setData(weights));
  }

  private static Map<String, float[]> layers(RacannWeights assembled) {
    return Map.of(
        "month", assembled.month(), "weekday", assembled.weekday(), "output", assembled.output());
  }

  /** Rows as a matrix, in one copy. */
  public static INDArray matrix(float[][] rows) {
    return Nd4j.create(ArrayUtil.flatten(rows), rows.length, rows[0].length);
  }
}
