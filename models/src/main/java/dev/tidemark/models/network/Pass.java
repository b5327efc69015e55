package dev.tidemark.models.network;

import static java.util.Objects.requireNonNull;

import dev.tidemark.models.features.Features;
import dev.tidemark.models.features.Outlook;
import dev.tidemark.models.numeric.Curves;
import dev.tidemark.models.numeric.FloatSort;
import dev.tidemark.models.storage.Floats;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The forward pass of one batch, with its activations kept for backpropagation. The series' layers
 * have a column for each sample; the later ones for each sample and horizon.
 */
public final class Pass {

  private final List<Features> batch;
  private final Weights shared;
  private final TowerPass trunk;
  private final Map<String, TowerPass> towers = new TreeMap<>();
  private final Map<String, Weights> subNetworks;
  private final float[][] horizonInputs;
  private final float[][] joined;
  private final float[][] hidden;
  final QuantileMixtureHead head;

  // For the forecasts that are explained, which most batches have none of.
  private float @Nullable [][] medianGradient;
  private float @Nullable [][] medianShares;

  Pass(Network network, List<Features> batch) {
    this.batch = batch;
    shared = network.shared();
    subNetworks = network.subNetworks();
    int samples = batch.size();
    float[][] bySample = new float[samples][];
    Map<String, IntStream.Builder> members = new TreeMap<>();
    int horizons = 0;
    for (int sample = 0; sample < samples; sample++) {
      Features features = batch.get(sample);
      bySample[sample] = features.inputs();
      horizons = Math.max(horizons, features.outlooks().size());
      for (String name : Network.subNetworksOf(features.context())) {
        members.computeIfAbsent(name, unused -> IntStream.builder()).add(sample);
      }
    }
    float[][] inputs = MatrixKernels.transpose(bySample, layer(Network.SERIES).inputs());
    float[][] summary = MatrixKernels.zeros(layer(Network.JOIN).outputs(), samples);
    trunk = new TowerPass(shared, IntStream.range(0, samples).toArray(), inputs, summary);
    members.forEach(
        (name, columns) -> {
          Weights weights = subNetworks.get(name);
          if (weights != null) {
            towers.put(name, new TowerPass(weights, columns.build().toArray(), inputs, summary));
          }
        });

    float[] noHorizon = new float[layer(Network.HORIZON).inputs()];
    float[][] byColumn = new float[horizons * samples][];
    float[] noAnchors = new float[QuantileMixtureHead.ANCHOR_VALUES];
    float[][] anchors = new float[byColumn.length][];
    joined = MatrixKernels.zeros(summary.length, byColumn.length);
    for (int index = 0; index < horizons; index++) {
      for (int sample = 0; sample < samples; sample++) {
        List<Outlook> outlooks = batch.get(sample).outlooks();
        byColumn[column(sample, index)] =
            index < outlooks.size() ? outlooks.get(index).inputs() : noHorizon;
        anchors[column(sample, index)] =
            index < outlooks.size() ? outlooks.get(index).anchors() : noAnchors;
      }
      for (int unit = 0; unit < summary.length; unit++) {
        System.arraycopy(summary[unit], 0, joined[unit], column(0, index), samples);
      }
    }
    horizonInputs = MatrixKernels.transpose(byColumn, noHorizon.length);
    MatrixKernels.relu(layer(Network.HORIZON).addForward(horizonInputs, joined));
    hidden = MatrixKernels.relu(layer(Network.HIDDEN).forward(joined));
    head = new QuantileMixtureHead(layer(Network.OUTPUT).forward(hidden), anchors);
  }

  private Layer layer(int index) {
    return shared.layers.get(index);
  }

  /** Where one of a sample's horizons lies in the later layers. */
  int column(int sample, int index) {
    return index * batch.size() + sample;
  }

  /** A sample's curve for each horizon, in the series' unit. */
  public List<float[]> curves(int sample) {
    Features features = batch.get(sample);
    List<float[]> curves = new ArrayList<>(features.outlooks().size());
    for (Outlook outlook : features.outlooks()) {
      float[] knots = new float[Curves.KNOTS];
      for (int knot = 0; knot < knots.length; knot++) {
        knots[knot] = head.knot(column(sample, curves.size()), knot);
      }
      FloatSort.sort(knots, knots.length);
      outlook.clamp(knots, features.standing().warmingUp());
      curves.add(outlook.unscale(features.last(), knots, 0));
    }
    return curves;
  }

  /** The gradient of the median of one of a sample's horizons, with respect to its inputs. */
  public Slopes slopes(int sample, int index) {
    if (medianGradient == null || medianShares == null) {
      medianGradient = head.medianGradient();
      medianShares = head.shares(Curves.P50);
    }
    int column = column(sample, index);
    float[] hiddenGradients =
        layer(Network.OUTPUT)
            .inputGradients(
                MatrixKernels.column(medianGradient, column), unit -> hidden[unit][column] > 0);
    float[] joinedGradients =
        layer(Network.HIDDEN).inputGradients(hiddenGradients, unit -> joined[unit][column] > 0);
    float[] seriesGradients = new float[layer(Network.SERIES).inputs()];
    trunk.addInputGradients(sample, joinedGradients, seriesGradients);
    towers
        .values()
        .forEach(tower -> tower.addInputGradients(sample, joinedGradients, seriesGradients));
    return new Slopes(
        head.knot(column, Curves.P50),
        MatrixKernels.column(medianShares, column),
        seriesGradients,
        layer(Network.HORIZON).inputGradients(joinedGradients, input -> true));
  }

  /** The gradient of the weights, for each sample's labels. */
  Network backward(List<float[]> labels) {
    float[] byColumn = Floats.unknown(hidden[0].length);
    for (int sample = 0; sample < labels.size(); sample++) {
      for (int index = 0; index < labels.get(sample).length; index++) {
        byColumn[column(sample, index)] = labels.get(sample)[index];
      }
    }
    float[][] outputGradient = head.gradient(byColumn);
    Weights gradient = shared.zeros();
    gradient.layers.get(Network.OUTPUT).addGradient(hidden, outputGradient);
    float[][] hiddenGradient = hiddenGradient(outputGradient);
    gradient.layers.get(Network.HIDDEN).addGradient(joined, hiddenGradient);
    float[][] joinedGradient = joinedGradient(hiddenGradient);
    gradient.layers.get(Network.HORIZON).addGradient(horizonInputs, joinedGradient);
    float[][] summaryGradient = summaryGradient(joinedGradient);
    trunk.backward(summaryGradient, gradient);
    Map<String, Weights> subGradients = new TreeMap<>();
    towers.forEach(
        (name, tower) ->
            subGradients.put(
                name,
                tower.backward(summaryGradient, requireNonNull(subNetworks.get(name)).zeros())));
    return new Network(gradient, subGradients);
  }

  private float[][] hiddenGradient(float[][] outputGradient) {
    return MatrixKernels.reluBackward(layer(Network.OUTPUT).backward(outputGradient), hidden);
  }

  private float[][] joinedGradient(float[][] hiddenGradient) {
    return MatrixKernels.reluBackward(layer(Network.HIDDEN).backward(hiddenGradient), joined);
  }

  private float[][] summaryGradient(float[][] joinedGradient) {
    int samples = batch.size();
    float[][] sums = MatrixKernels.zeros(joinedGradient.length, samples);
    for (int unit = 0; unit < sums.length; unit++) {
      for (int from = 0; from < joinedGradient[unit].length; from += samples) {
        MatrixKernels.add(
            sums[unit], Arrays.copyOfRange(joinedGradient[unit], from, from + samples));
      }
    }
    return sums;
  }
}
