package dev.tidemark.models.forecast.network;

import static java.util.Objects.requireNonNull;

import dev.tidemark.models.forecast.features.Features;
import dev.tidemark.models.forecast.features.HorizonFeatures;
import dev.tidemark.models.numeric.FloatSort;
import dev.tidemark.models.numeric.QuantileGrid;
import dev.tidemark.models.storage.FloatArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * The forward pass of one batch, with its activations kept for backpropagation. The series' layers
 * have a column for each sample; the later ones for each sample and horizon.
 */
public final class ForwardPass {

  private final List<Features> batch;
  private final Workspace space;
  private final Weights shared;
  private final TowerPass trunk;
  private final Map<String, TowerPass> towers = new TreeMap<>();
  private final Map<String, Weights> subNetworks;
  private final float[][] horizonInputs;
  private final float[][] joined;
  private final float[][] hidden;
  final QuantileMixtureHead head;

  ForwardPass(Network network, List<Features> batch, Workspace space) {
    this.space = space;
    space.reset();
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
      horizons = Math.max(horizons, features.byHorizon().size());
      for (String name : Network.subNetworksOf(features.context())) {
        members.computeIfAbsent(name, unused -> IntStream.builder()).add(sample);
      }
    }
    float[][] inputs = space.transposed(bySample, layer(Network.SERIES).inputs());
    float[][] summary = space.zeros(layer(Network.JOIN).outputs(), samples);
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
    joined = space.any(summary.length, byColumn.length);
    for (int index = 0; index < horizons; index++) {
      for (int sample = 0; sample < samples; sample++) {
        List<HorizonFeatures> byHorizon = batch.get(sample).byHorizon();
        byColumn[column(sample, index)] =
            index < byHorizon.size() ? byHorizon.get(index).inputs() : noHorizon;
        anchors[column(sample, index)] =
            index < byHorizon.size() ? byHorizon.get(index).anchors() : noAnchors;
      }
      for (int unit = 0; unit < summary.length; unit++) {
        System.arraycopy(summary[unit], 0, joined[unit], column(0, index), samples);
      }
    }
    horizonInputs = space.transposed(byColumn, noHorizon.length);
    MatrixKernels.relu(layer(Network.HORIZON).addForward(horizonInputs, joined));
    hidden = MatrixKernels.relu(forward(Network.HIDDEN, joined));
    head = new QuantileMixtureHead(forward(Network.OUTPUT, hidden), anchors, space);
  }

  private float[][] forward(int index, float[][] in) {
    return layer(index).forward(in, space.any(layer(index).outputs(), in[0].length));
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
    List<float[]> curves = new ArrayList<>(features.byHorizon().size());
    for (HorizonFeatures atHorizon : features.byHorizon()) {
      float[] knots = new float[QuantileGrid.KNOTS];
      for (int knot = 0; knot < knots.length; knot++) {
        knots[knot] = head.knot(column(sample, curves.size()), knot);
      }
      FloatSort.sortCurve(knots);
      atHorizon.clamp(knots, features.flags().warmingUp());
      curves.add(atHorizon.unscale(features.last(), knots, 0));
    }
    return curves;
  }

  /** The gradient of the median of one of a sample's horizons, with respect to its inputs. */
  public InputGradients gradients(int sample, int index) {
    return gradients(new int[] {sample}, new int[] {index}).get(0);
  }

  /** The same for several samples, each with its horizon. */
  public List<InputGradients> gradients(int[] samples, int[] indexes) {
    if (samples.length == 0) {
      return List.of();
    }
    int[] columns =
        IntStream.range(0, samples.length).map(i -> column(samples[i], indexes[i])).toArray();
    QuantileMixtureHead blockHead = head.of(columns);
    float[][] shares = blockHead.shares(QuantileGrid.P50);
    float[][] hiddenGradient =
        hiddenGradient(blockHead.medianGradient(), MatrixKernels.columns(hidden, columns));
    float[][] joinedGradient =
        joinedGradient(hiddenGradient, MatrixKernels.columns(joined, columns));
    float[][] horizonGradient = layer(Network.HORIZON).backward(joinedGradient, space);
    float[][] seriesGradient = MatrixKernels.zeros(layer(Network.SERIES).inputs(), samples.length);
    trunk.addInputGradients(samples, joinedGradient, seriesGradient);
    towers
        .values()
        .forEach(tower -> tower.addInputGradients(samples, joinedGradient, seriesGradient));
    return IntStream.range(0, samples.length)
        .mapToObj(
            i ->
                new InputGradients(
                    blockHead.knot(i, QuantileGrid.P50),
                    MatrixKernels.column(shares, i),
                    MatrixKernels.column(seriesGradient, i),
                    MatrixKernels.column(horizonGradient, i)))
        .toList();
  }

  /** The gradient of the weights, for each sample's labels. */
  Network backward(List<float[]> labels) {
    float[] byColumn = FloatArrays.unknown(hidden[0].length);
    for (int sample = 0; sample < labels.size(); sample++) {
      for (int index = 0; index < labels.get(sample).length; index++) {
        byColumn[column(sample, index)] = labels.get(sample)[index];
      }
    }
    float[][] outputGradient = head.gradient(byColumn);
    Weights gradient = shared.zeros();
    gradient.layers.get(Network.OUTPUT).addGradient(hidden, outputGradient, space);
    float[][] hiddenGradient = hiddenGradient(outputGradient, hidden);
    gradient.layers.get(Network.HIDDEN).addGradient(joined, hiddenGradient, space);
    float[][] joinedGradient = joinedGradient(hiddenGradient, joined);
    gradient.layers.get(Network.HORIZON).addGradient(horizonInputs, joinedGradient, space);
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

  private float[][] hiddenGradient(float[][] outputGradient, float[][] active) {
    return MatrixKernels.reluBackward(
        layer(Network.OUTPUT).backward(outputGradient, space), active);
  }

  private float[][] joinedGradient(float[][] hiddenGradient, float[][] active) {
    return MatrixKernels.reluBackward(
        layer(Network.HIDDEN).backward(hiddenGradient, space), active);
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
