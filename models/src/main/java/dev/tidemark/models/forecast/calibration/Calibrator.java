package dev.tidemark.models.forecast.calibration;

import dev.tidemark.models.forecast.learning.ExpertQuantiles;
import dev.tidemark.models.forecast.learning.RawForecast;
import dev.tidemark.models.numeric.QuantileGrid;
import dev.tidemark.models.storage.Codecs;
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
public final class Calibrator implements ForecastPostProcessor, SplitState<DistantForecasts> {
  private List<HorizonCalibrator> horizons = List.of();
  private CalendarEffects calendar = new CalendarEffects();
  private boolean distantStoredApart;

  @Override
  public Forecast postProcess(RawForecast raw, Consumer<ForecastError> errors) {
    List<HorizonCalibrator> current = new ArrayList<>(raw.horizons().size());
    List<HorizonForecast> predictions = new ArrayList<>(raw.horizons().size());
    for (ExpertQuantiles experts : raw.horizons()) {
      HorizonCalibrator track = track(experts.horizon());
      track.scoreDueForecasts(raw.reading(), errors);
      predictions.add(track.predict(raw.reading(), raw.flags(), experts));
      current.add(track);
    }
    if (!current.equals(horizons)) {
      horizons = current;
      distantStoredApart = false;
    }
    return new Forecast(
        raw.reading(),
        raw.context(),
        raw.flags(),
        calendar.apply(raw.reading(), predictions, raw.horizons().get(0).week()[QuantileGrid.P98]),
        raw.explanation());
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
    Codecs.write(out, horizons, (track, to) -> track.write(to, distantStoredApart));
    calendar.write(out);
  }

  public static Calibrator read(DataInput in) throws IOException {
    Calibrator calibrator = new Calibrator();
    calibrator.distantStoredApart = StateVersion.of(in) >= 2 && in.readBoolean();
    calibrator.horizons =
        Codecs.read(in, from -> HorizonCalibrator.read(from, calibrator.distantStoredApart));
    if (StateVersion.of(in) >= 2) {
      calibrator.calendar = CalendarEffects.read(in);
    }
    return calibrator;
  }
}
