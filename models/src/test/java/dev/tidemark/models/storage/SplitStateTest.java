package dev.tidemark.models.storage;

import static dev.tidemark.models.ForecastFixture.DAY;
import static dev.tidemark.models.ForecastFixture.copy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.models.ForecastFixture;
import dev.tidemark.models.anomaly.Anomaly;
import dev.tidemark.models.anomaly.PastExtremes;
import dev.tidemark.models.anomaly.Vigilance;
import dev.tidemark.models.anomaly.Watch;
import dev.tidemark.models.calibration.Calibrator;
import dev.tidemark.models.calibration.DistantForecasts;
import dev.tidemark.models.calibration.Forecast;
import dev.tidemark.models.calibration.Outcome;
import dev.tidemark.models.learning.Candidates;
import dev.tidemark.models.learning.Draft;
import dev.tidemark.models.series.Exclusions;
import java.io.IOException;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SplitStateTest {
  private static final List<Forecast> FORECASTS = forecasts();

  /**
   * Gaps, a nightly job from the fourth day on, a level shift, and then a week without an episode.
   */
  private static List<Forecast> forecasts() {
    Random random = new Random(1);
    return ForecastFixture.lone(
        21 * DAY,
        step ->
            random.nextInt(200) == 0
                ? Double.NaN
                : (step < 12 * DAY ? 20 : 200)
                    + random.nextGaussian()
                    + (step > 3 * DAY && step < 12 * DAY && step % DAY / 3 == 8 ? 70 : 0));
  }

  /** A state that goes through its bytes, with its slow part stored apart. */
  private static final class Restored<S extends SplitState<P>, P> {
    S state;
    P stored;
    int slowWrites;

    Restored(S state) {
      this.state = state;
    }

    void restore(
        Lists.Encoding<S> write,
        Lists.Decoding<S> read,
        Lists.Encoding<P> writePart,
        Lists.Decoding<P> readPart)
        throws IOException {
      Optional<P> changed = state.takeSlowPartIfChanged();
      if (changed.isPresent()) {
        stored = copy(changed.get(), writePart, readPart);
        slowWrites++;
      }
      state = copy(state, write, read);
      state.restoreSlowPart(copy(stored, writePart, readPart));
      // A backend that keeps objects hands back one that has its slow part already.
      state.restoreSlowPart(copy(stored, writePart, readPart));
    }
  }

  @Test
  void aWatchThatIsRestoredAtEveryStepFindsTheSameEpisodes() throws IOException {
    Vigilance vigilance = new Vigilance(1, true, true, 0.05, Duration.ofMinutes(30));
    Watch kept = new Watch();
    Restored<Watch, PastExtremes> restored = new Restored<>(new Watch());
    List<Anomaly> expected = new ArrayList<>();
    List<Anomaly> found = new ArrayList<>();
    for (Forecast forecast : FORECASTS) {
      kept.observe(forecast, vigilance, Exclusions.NONE, ZoneOffset.UTC, expected::add);
      restored.state.observe(forecast, vigilance, Exclusions.NONE, ZoneOffset.UTC, found::add);
      restored.restore(Watch::write, Watch::read, PastExtremes::write, PastExtremes::read);
    }
    assertThat(found).hasSizeGreaterThan(6).isEqualTo(expected);
    assertThat(restored.stored)
        .usingRecursiveComparison()
        .withComparatorForType(Float::compare, Float.class)
        .isEqualTo(kept.takeSlowPartIfChanged().orElseThrow());
    assertThat(restored.slowWrites).isLessThan(20);
  }

  @Test
  void aCalibratorThatIsRestoredAtEveryStepForecastsTheSameAsItsHorizonsChange()
      throws IOException {
    Calibrator kept = new Calibrator();
    Restored<Calibrator, DistantForecasts> restored = new Restored<>(new Calibrator());
    List<Outcome> expected = new ArrayList<>();
    List<Outcome> scored = new ArrayList<>();
    int steps = 6 * DAY;
    for (int step = 0; step < steps; step++) {
      Draft draft = draft(FORECASTS.get(step), step / DAY == 3 ? 72 : 0);
      assertThat(curves(restored.state.finish(draft, scored::add)))
          .as("step %d", step)
          .isEqualTo(curves(kept.finish(draft, expected::add)));
      restored.restore(
          Calibrator::write, Calibrator::read, DistantForecasts::write, DistantForecasts::read);
    }
    assertThat(scored).hasSizeGreaterThan(steps).isEqualTo(expected);
    assertThat(restored.slowWrites).isLessThan(steps / 5);
  }

  private static Draft draft(Forecast like, int horizonLeftOut) {
    return new Draft(
        like.reading(),
        like.context(),
        like.standing(),
        like.horizons().stream()
            .filter(own -> own.horizon() != horizonLeftOut)
            .map(own -> new Candidates(own.horizon(), own.curve(), own.naive(), own.curve()))
            .toList(),
        like.explanation());
  }

  private static List<String> curves(Forecast forecast) {
    return forecast.horizons().stream().map(own -> Arrays.toString(own.curve())).toList();
  }
}
