package dev.tidemark.models.forecast.network;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.models.forecast.features.FeatureSet;
import dev.tidemark.models.forecast.features.Features;
import dev.tidemark.models.forecast.features.SeriesFeatureState;
import dev.tidemark.models.forecast.features.StepClock;
import dev.tidemark.models.numeric.QuantileGrid;
import dev.tidemark.models.series.CalendarContext;
import dev.tidemark.models.series.SeriesKind;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.Month;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GradientTest {
  private static final float NUDGE = 5e-4f;

  @Test
  void everyLayersGradientMatchesFiniteDifferences() {
    Random random = new Random(5);
    List<TrainingExample> batch = examples();
    Map<String, Weights> subNetworks = new TreeMap<>();
    for (TrainingExample example : batch) {
      for (String name : Network.subNetworksOf(example.features().context())) {
        subNetworks.computeIfAbsent(
            name,
            unused ->
                Network.newSubNetwork(name, FeatureSet.SHIPPED.layout(), Hyperparameters.SHIPPED));
      }
    }
    Network network =
        new Network(
            Network.untrained(3, FeatureSet.SHIPPED.layout(), Hyperparameters.SHIPPED),
            subNetworks);
    // With zero outgoing weights, half of a sub-network would have no gradient to check.
    subNetworks.values().forEach(part -> part.rows().forEach(row -> perturb(row, random, 0.1f)));
    network.shared().rows().forEach(row -> perturb(row, random, 0.05f));
    float[] damping = pass(network, batch).head.damping();

    Network gradient = network.gradient(batch, new Workspace());

    assertThat(gradient.subNetworks()).containsOnlyKeys(subNetworks.keySet()).hasSizeGreaterThan(3);
    Map<Weights, Weights> parts = new LinkedHashMap<>(Map.of(network.shared(), gradient.shared()));
    subNetworks.forEach((name, part) -> parts.put(part, gradient.subNetworks().get(name)));
    parts.forEach(
        (part, gradients) -> {
          for (int layer = 0; layer < part.layers.size(); layer++) {
            float[][] weights = part.layers.get(layer).rows;
            float[][] slope = gradients.layers.get(layer).rows;
            double error = 0;
            double size = 0;
            for (int trial = 0; trial < 60; trial++) {
              int row = trial == 0 ? weights.length - 1 : random.nextInt(weights.length);
              int column = random.nextInt(weights[row].length);
              float original = weights[row][column];
              weights[row][column] = original + NUDGE;
              double above = loss(network, batch, damping);
              weights[row][column] = original - NUDGE;
              double below = loss(network, batch, damping);
              weights[row][column] = original;
              error += Math.abs((above - below) / (2 * NUDGE) - slope[row][column]);
              size += Math.abs(slope[row][column]);
            }
            // Summed, since a nudge now and then crosses a kink of ReLU or of the pinball loss.
            assertThat(size).isPositive();
            assertThat(error / size).as("relative error in layer %d", layer).isLessThan(0.03);
          }
        });
  }

  @Test
  void theSlopesOfTheInputsMatchFiniteDifferences() {
    Features features = examples().get(0).features();
    String weekday = features.context().weekday().name();
    Weights own =
        Network.newSubNetwork(weekday, FeatureSet.SHIPPED.layout(), Hyperparameters.SHIPPED);
    Random random = new Random(1);
    own.rows().forEach(row -> perturb(row, random, 0.1f));
    Network network = new Network(Model.shipped().prior(), Map.of(weekday, own));
    InputGradients gradients = network.run(List.of(features), new Workspace()).gradients(0, 1);
    Map.of(
            features.inputs(),
            gradients.seriesInputs(),
            features.byHorizon().get(1).inputs(),
            gradients.horizonInputs())
        .forEach(
            (inputs, expected) -> {
              double error = 0;
              double size = 0;
              for (int i = 0; i < inputs.length; i++) {
                float original = inputs[i];
                inputs[i] = original + 4 * NUDGE;
                double above =
                    network.run(List.of(features), new Workspace()).gradients(0, 1).median();
                inputs[i] = original - 4 * NUDGE;
                double below =
                    network.run(List.of(features), new Workspace()).gradients(0, 1).median();
                inputs[i] = original;
                error += Math.abs((above - below) / (8 * NUDGE) - expected[i]);
                size += Math.abs(expected[i]);
              }
              assertThat(error / size).isLessThan(0.03);
            });
  }

  @Test
  void anUnknownLabelAddsNothing() {
    TrainingExample unlabelled = TrainingExample.unlabelled(examples().get(0).features());
    Network gradient =
        new Network(
                Network.untrained(3, FeatureSet.SHIPPED.layout(), Hyperparameters.SHIPPED),
                Map.of())
            .gradient(List.of(unlabelled), new Workspace());
    gradient.shared().rows().forEach(row -> assertThat(row).containsOnly(0f));
  }

  @Test
  void aNewSubNetworkChangesNoForecast() {
    Features features = examples().get(0).features();
    String month = features.context().month().name();
    Weights shared = Network.untrained(3, FeatureSet.SHIPPED.layout(), Hyperparameters.SHIPPED);
    assertThat(
            new Network(
                    shared,
                    Map.of(
                        month,
                        Network.newSubNetwork(
                            month, FeatureSet.SHIPPED.layout(), Hyperparameters.SHIPPED)))
                .run(List.of(features), new Workspace())
                .curves(0)
                .get(0))
        .containsExactly(
            new Network(shared, Map.of()).run(List.of(features), new Workspace()).curves(0).get(0));
  }

  @Test
  void aForecastIsTheSameWhateverSharesItsBatch() {
    CalendarContext context = new CalendarContext(Month.MAY, DayOfWeek.MONDAY);
    List<Features> batch =
        Collections.nCopies(3, examples()).stream()
            .flatMap(List::stream)
            .map(TrainingExample::features)
            .map(
                own ->
                    new Features(context, own.last(), own.flags(), own.inputs(), own.byHorizon()))
            .toList();
    Weights monday =
        Network.newSubNetwork("MONDAY", FeatureSet.SHIPPED.layout(), Hyperparameters.SHIPPED);
    monday.rows().forEach(row -> perturb(row, new Random(1), 0.1f));
    Network network =
        new Network(
            Network.untrained(3, FeatureSet.SHIPPED.layout(), Hyperparameters.SHIPPED),
            Map.of("MONDAY", monday));
    Workspace used = new Workspace();
    network.run(IntStream.range(0, batch.size()).mapToObj(i -> batch.get(7)).toList(), used);
    ForwardPass together = network.run(batch, used);
    List<InputGradients> gradients =
        together.gradients(IntStream.range(0, batch.size()).toArray(), new int[batch.size()]);
    for (int i = 0; i < batch.size(); i++) {
      ForwardPass alone = network.run(batch.subList(i, i + 1), new Workspace());
      assertThat(alone.curves(0).get(2)).containsExactly(together.curves(i).get(2));
      assertThat(alone.gradients(0, 0).seriesInputs())
          .containsExactly(gradients.get(i).seriesInputs());
    }
  }

  private static void perturb(float[] row, Random random, float size) {
    for (int i = 0; i < row.length; i++) {
      row[i] += size * (float) random.nextGaussian();
    }
  }

  private static ForwardPass pass(Network network, List<TrainingExample> batch) {
    return network.run(batch.stream().map(TrainingExample::features).toList(), new Workspace());
  }

  private static double loss(Network network, List<TrainingExample> batch, float[] damping) {
    ForwardPass pass = pass(network, batch);
    double loss = 0;
    for (int sample = 0; sample < batch.size(); sample++) {
      float[] labels = batch.get(sample).labels();
      for (int index = 0; index < labels.length; index++) {
        int column = pass.column(sample, index);
        for (int knot = 0; knot < QuantileGrid.KNOTS; knot++) {
          loss +=
              damping[column]
                  * QuantileGrid.pinball(
                      QuantileGrid.level(knot), pass.head.knot(column, knot), labels[index]);
        }
      }
    }
    return loss;
  }

  /** From ten days across the end of a month, the first with anchors still unknown. */
  private static List<TrainingExample> examples() {
    long length = 1_800_000;
    long first = Instant.parse("2025-01-26T00:00:00Z").toEpochMilli() / length;
    StepClock clock = new StepClock(length, ZoneOffset.UTC);
    SeriesFeatureState memory = new SeriesFeatureState();
    Random random = new Random(1);
    List<TrainingExample> examples = new ArrayList<>();
    for (int i = 0; i < 480; i++) {
      memory.observe(
          clock,
          first + i,
          (float) (10 + 3 * Math.sin(i * Math.PI / 24) + random.nextGaussian()),
          new int[] {1, 6, 48},
          SeriesKind.ENTITY);
      if (i % 20 == 10) {
        TrainingExample example = TrainingExample.unlabelled(FeatureSet.SHIPPED.of(clock, memory));
        IntStream.range(0, 3)
            .forEach(index -> example.label(index, (float) (10 + 3 * random.nextGaussian())));
        examples.add(example);
      }
    }
    return examples;
  }
}
