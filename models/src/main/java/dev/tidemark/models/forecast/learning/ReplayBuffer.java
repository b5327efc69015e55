package dev.tidemark.models.forecast.learning;

import static java.util.Objects.requireNonNull;

import dev.tidemark.models.forecast.features.Features;
import dev.tidemark.models.forecast.features.HorizonFeatures;
import dev.tidemark.models.forecast.network.Hyperparameters;
import dev.tidemark.models.forecast.network.TrainingExample;
import dev.tidemark.models.series.Hashes;
import dev.tidemark.models.storage.Codecs;
import dev.tidemark.models.storage.IndexedStore;
import dev.tidemark.models.storage.StateVersion;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A cohort's replay buffer: a ring of the newest training examples, which are labelled as their
 * horizons come due. Which are kept and drawn depends on seeded hashes alone, so a rerun or a
 * restart learns the same.
 */
public final class ReplayBuffer {
  private static final int VERSION_1_CAPACITY = 32_768;

  // The examples have the numbers from oldest up to stored.
  private long oldest;
  private long stored;

  /** The labels still to come, by the step that brings them. */
  private final NavigableMap<Long, List<Due>> waiting = new TreeMap<>();

  private record Due(long example, int horizonIndex, String series) {
    void write(DataOutput out) throws IOException {
      out.writeLong(example);
      out.writeShort(horizonIndex);
      out.writeUTF(series);
    }

    static Due read(DataInput in) throws IOException {
      return new Due(in.readLong(), in.readShort(), in.readUTF());
    }
  }

  long size() {
    return stored - oldest;
  }

  /** Labels the examples that were waiting for these observations. */
  void label(long step, List<FeatureRecord> observations, IndexedStore<TrainingExample> store) {
    List<Due> due = waiting.getOrDefault(step, List.of());
    Map<String, @Nullable FeatureRecord> byName = new HashMap<>();
    due.forEach(label -> byName.put(label.series, null));
    observations.forEach(observation -> byName.replace(observation.nameInCohort(), observation));
    for (Due label : due) {
      FeatureRecord observation = byName.get(label.series);
      TrainingExample example = observation == null ? null : store.get(label.example);
      if (observation != null && example != null && observation.reading().isLearnable()) {
        example.label(label.horizonIndex, observation.features().last());
        store.put(label.example, example);
      }
    }
  }

  /**
   * Keeps a step's chosen observations. A label that hasn't come by now fell in a gap, and stays
   * unknown.
   */
  void keep(
      long step,
      List<FeatureRecord> chosen,
      IndexedStore<TrainingExample> store,
      Hyperparameters limits) {
    waiting.headMap(step, true).clear();
    for (FeatureRecord kept : chosen) {
      List<HorizonFeatures> byHorizon = kept.features().byHorizon();
      for (int index = 0; index < byHorizon.size(); index++) {
        waiting
            .computeIfAbsent(step + byHorizon.get(index).horizon(), unused -> new ArrayList<>())
            .add(new Due(stored, index, kept.nameInCohort()));
      }
      store.put(stored, TrainingExample.unlabelled(kept.features()));
      stored++;
      while (size() > limits.replayCapacity()) {
        store.remove(oldest++);
      }
    }
  }

  /** Rewrites the features of every example. */
  void convert(UnaryOperator<Features> converter, IndexedStore<TrainingExample> store) {
    for (long number = oldest; number < stored; number++) {
      TrainingExample example = requireNonNull(store.get(number));
      store.put(number, new TrainingExample(converter.apply(example.features()), example.labels()));
    }
  }

  /** Draws a batch, half of it from the newest quarter of the examples. */
  List<TrainingExample> draw(long seed, int count, IndexedStore<TrainingExample> store) {
    List<TrainingExample> batch = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      double uniform = (Hashes.mix(seed, i) >>> 11) * 0x1p-53;
      batch.add(requireNonNull(store.get(stored - 1 - (long) (uniform * uniform * size()))));
    }
    return batch;
  }

  void write(DataOutput out) throws IOException {
    out.writeLong(stored);
    out.writeLong(oldest);
    out.writeInt(waiting.size());
    for (Map.Entry<Long, List<Due>> entry : waiting.entrySet()) {
      out.writeLong(entry.getKey());
      Codecs.write(out, entry.getValue(), Due::write);
    }
  }

  static ReplayBuffer read(DataInput in) throws IOException {
    ReplayBuffer replay = new ReplayBuffer();
    replay.stored = in.readLong();
    replay.oldest =
        StateVersion.of(in) < 2 ? Math.max(0, replay.stored - VERSION_1_CAPACITY) : in.readLong();
    for (int steps = in.readInt(); steps > 0; steps--) {
      replay.waiting.put(in.readLong(), Codecs.read(in, Due::read));
    }
    return replay;
  }
}
