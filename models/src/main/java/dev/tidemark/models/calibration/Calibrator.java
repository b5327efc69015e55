package dev.tidemark.models.calibration;

import dev.tidemark.models.learning.Candidates;
import dev.tidemark.models.learning.Draft;
import dev.tidemark.models.numeric.Curves;
import dev.tidemark.models.storage.Lists;
import dev.tidemark.models.storage.SplitState;
import dev.tidemark.models.storage.StateVersion;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Blends and calibrates one series' curves. */
public final class Calibrator implements Finisher, SplitState<DistantForecasts> {
  private List<HorizonCalibrator> horizons = List.of();
  private CalendarEffects calendar = new CalendarEffects();
  private boolean distantStoredApart;

  @Override
  public Forecast finish(Draft draft, Consumer<Outcome> outcomes) {
    List<HorizonCalibrator> current = new ArrayList<>(draft.horizons().size());
    List<Prediction> predictions = new ArrayList<>(draft.horizons().size());
    for (Candidates candidates : draft.horizons()) {
      HorizonCalibrator track = track(candidates.horizon());
      track.scoreDueForecasts(draft.reading(), outcomes);
      predictions.add(track.predict(draft.reading(), draft.standing(), candidates));
      current.add(track);
    }
    if (!current.equals(horizons)) {
      horizons = current;
      distantStoredApart = false;
    }
    return new Forecast(
        draft.reading(),
        draft.context(),
        draft.standing(),
        calendar.apply(draft.reading(), predictions, draft.horizons().get(0).week()[Curves.P98]),
        draft.explanation());
  }

  private HorizonCalibrator track(int horizon) {
    for (HorizonCalibrator track : horizons) {
      if (track.horizon == horizon) {
        return track;
      }
    }
    return new HorizonCalibrator(horizon);
  }

  @Override
  public Optional<DistantForecasts> takeSlowPartIfChanged() {
    boolean changed = !distantStoredApart;
    for (HorizonCalibrator track : horizons) {
      changed |= track.isDistant() && track.pending.takeChanged();
    }
    distantStoredApart = true;
    return changed
        ? Optional.of(
            new DistantForecasts(
                horizons.stream()
                    .filter(HorizonCalibrator::isDistant)
                    .map(track -> track.pending)
                    .toList()))
        : Optional.empty();
  }

  @Override
  public void restoreSlowPart(DistantForecasts stored) {
    Iterator<PendingForecasts> queues = stored.queues.iterator();
    for (HorizonCalibrator track : horizons) {
      if (track.isDistant()) {
        track.pending = queues.next();
      }
    }
  }

  public void write(DataOutput out) throws IOException {
    out.writeBoolean(distantStoredApart);
    Lists.write(out, horizons, (track, to) -> track.write(to, distantStoredApart));
    calendar.write(out);
  }

  public static Calibrator read(DataInput in) throws IOException {
    Calibrator calibrator = new Calibrator();
    calibrator.distantStoredApart = StateVersion.of(in) >= 2 && in.readBoolean();
    calibrator.horizons =
        Lists.read(in, from -> HorizonCalibrator.read(from, calibrator.distantStoredApart));
    if (StateVersion.of(in) >= 2) {
      calibrator.calendar = CalendarEffects.read(in);
    }
    return calibrator;
  }
}
