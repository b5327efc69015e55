package dev.tidemark.models.racann;

import dev.tidemark.models.forecast.learning.FeatureRecord;
import dev.tidemark.models.series.CalendarContext;
import dev.tidemark.models.series.Hashes;
import dev.tidemark.models.series.Reading;
import dev.tidemark.models.storage.Codecs;
import dev.tidemark.models.storage.FloatArrays;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/** Trains one horizon's RACANN online, on examples that are labelled as they come due. */
final class RacannTrainer {
  private static final int KEPT = 2048;
  private static final int KEPT_PER_STEP = 4;
  private static final int FEWEST = 12;

  /** With fewer examples of its own than this, a context learns from the newest of any. */
  private static final int ENOUGH = 256;

  private static final int BORROWED = 512;
  private static final long INTERVAL = Duration.ofHours(2).toMillis();

  /** The thesis's, for each batch. */
  private static final int EPOCHS = 10;

  /** A context must forecast from its first step, so it gets this many at once. */
  private static final int FIRST_EPOCHS = 200;

  private Racann racann = new Racann();
  private final Deque<TrainingExample> waiting = new ArrayDeque<>();
  private final Deque<TrainingExample> labelled = new ArrayDeque<>();
  private RacannBackend.Momentum momentum = RacannBackend.Momentum.NONE;
  private long trained;

  private record TrainingExample(
      String series, long due, CalendarContext context, float[] inputs, float whole, float label) {
    void write(DataOutput out) throws IOException {
      out.writeUTF(series);
      out.writeLong(due);
      context.write(out);
      FloatArrays.write(out, inputs);
      out.writeFloat(whole);
      out.writeFloat(label);
    }

    static TrainingExample read(DataInput in) throws IOException {
      return new TrainingExample(
          in.readUTF(),
          in.readLong(),
          CalendarContext.read(in),
          FloatArrays.read(in),
          in.readFloat(),
          in.readFloat());
    }
  }

  /**
   * Learns from a step, and returns the assembly to forecast with, once there is one.
   *
   * @param observations those that have this horizon, in key order
   */
  Optional<RacannWeights> advance(
      List<FeatureRecord> observations, int horizon, RacannBackend backend) {
    Reading now = observations.get(0).reading();
    CalendarContext context = observations.get(0).features().context();
    List<FeatureRecord> usable =
        observations.stream().filter(observation -> observation.reading().isLearnable()).toList();
    label(now.step(), usable);
    for (int i = 0; i < Math.min(KEPT_PER_STEP, usable.size()); i++) {
      FeatureRecord kept = usable.get(Math.floorMod(Hashes.mix(now.step()) / 2 + i, usable.size()));
      waiting.addLast(
          new TrainingExample(
              kept.reading().series().name(),
              now.step() + horizon,
              context,
              RacannCohort.inputs(kept, horizon),
              RacannCohort.whole(kept),
              Float.NaN));
    }
    boolean known = racann.knows(context);
    if (labelled.size() >= FEWEST && (!known || now.time() - trained >= INTERVAL)) {
      List<TrainingExample> ofContext =
          labelled.stream().filter(example -> example.context.equals(context)).toList();
      List<TrainingExample> batch =
          ofContext.size() >= ENOUGH
              ? ofContext
              : labelled.stream().skip(Math.max(0, labelled.size() - BORROWED)).toList();
      float[] labels = new float[batch.size()];
      for (int i = 0; i < labels.length; i++) {
        labels[i] = batch.get(i).label;
      }
      momentum =
          backend.fit(
              racann.assemble(context),
              batch.stream().map(TrainingExample::inputs).toArray(float[][]::new),
              labels,
              known ? EPOCHS : FIRST_EPOCHS,
              known ? momentum : RacannBackend.Momentum.NONE);
      trained = now.time();
    }
    return racann.knows(context) ? Optional.of(racann.assemble(context)) : Optional.empty();
  }

  private void label(long step, List<FeatureRecord> observations) {
    while (!waiting.isEmpty() && waiting.getFirst().due <= step) {
      TrainingExample due = waiting.removeFirst();
      observations.stream()
          .filter(
              observation ->
                  due.due == step && observation.reading().series().name().equals(due.series))
          .findFirst()
          .ifPresent(
              observation ->
                  labelled.addLast(
                      new TrainingExample(
                          "",
                          step,
                          due.context,
                          due.inputs,
                          due.whole,
                          RacannFeatures.share((float) observation.reading().value(), due.whole))));
      if (labelled.size() > KEPT) {
        labelled.removeFirst();
      }
    }
  }

  void write(DataOutput out) throws IOException {
    racann.write(out);
    Codecs.write(out, waiting, TrainingExample::write);
    Codecs.write(out, labelled, TrainingExample::write);
    FloatArrays.write(out, momentum.moments());
    out.writeInt(momentum.updates());
    out.writeLong(trained);
  }

  static RacannTrainer read(DataInput in) throws IOException {
    RacannTrainer trainer = new RacannTrainer();
    trainer.racann = Racann.read(in);
    trainer.waiting.addAll(Codecs.read(in, TrainingExample::read));
    trainer.labelled.addAll(Codecs.read(in, TrainingExample::read));
    trainer.momentum = new RacannBackend.Momentum(FloatArrays.read(in), in.readInt());
    trainer.trained = in.readLong();
    return trainer;
  }
}
