package dev.tidemark.lab.loop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.tidemark.cli.backtest.replay.DemandTrace;
import dev.tidemark.cli.backtest.replay.ScalingBaseline;
import dev.tidemark.cli.backtest.replay.ScalingOutcome;
import dev.tidemark.job.settings.SettingSources;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.job.wire.BadRecord;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Deployments that obey the shipped settings for Kubernetes, for two days from a cold start. */
@Tag("slow")
class ClosedLoopTest {
  private static final int MINUTES = 2 * Service.DAY;

  private static Trace obey(Service service, boolean reactiveTrigger) throws BadRecord {
    return new ClosedLoop(settings(service), 1, reactiveTrigger).run(service, MINUTES);
  }

  private static Settings settings(Service service) {
    // One horizon beside the lead's, to save time.
    List<String> own =
        List.of("horizons=1h", "capacity.lead=" + (service.startUpMinutes + 3) + "m");
    return new Settings(
        SettingSources.gather(Path.of("../deploy/kubernetes-settings.yaml"), own, Map.of()));
  }

  /** The backtest sees only what ran under an HPA, whose surplus pods add their own idle use. */
  @Test
  void theBacktestPredictsWhatObeyingDoes() throws BadRecord {
    Service service =
        Services.standard(1).stream().filter(one -> one.idleCores > 0).findFirst().orElseThrow();
    Trace obeyed = obey(service, false);
    Trace watched = obey(service.with(same -> same.handoverAt = MINUTES), false);
    DemandTrace trace =
        new DemandTrace(
            settings(service).policies().of(""), 60_000, watched.decisions().get(0).time());
    watched.decisions().forEach(trace::add);
    ScalingOutcome predicted = ScalingBaseline.TIDEMARK.outcome(trace);
    ScalingOutcome actual = ScalingBaseline.ACTUAL.outcome(trace);
    int from = MINUTES - (int) predicted.steps();
    double surplusUse = service.idleCores * (watched.meanPods(from) - obeyed.meanPods(from));

    assertThat(60 * predicted.unitHours() / predicted.steps())
        .isCloseTo(obeyed.meanPods(from) + surplusUse, withinPercentage(4));
    assertThat(60 * actual.unitHours() / actual.steps())
        .isCloseTo(watched.meanPods(from), withinPercentage(1));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 4, 6, 7, 9})
  void aRandomServiceNeitherRunsAwayNorOscillates(int seed) throws BadRecord {
    Service service = randomService(seed, MINUTES);

    Trace ours = obey(service, seed % 2 == 0);

    Trace hpa = Hpa.usual(service, MINUTES);
    assertThat(ours.peakPods()).isLessThanOrEqualTo(hpa.peakPods() * 3 / 2);
    assertThat(ours.meanPods(Service.DAY)).isLessThan(0.95 * hpa.meanPods(Service.DAY));
    assertThat(ours.shortMinutes(Service.DAY)).isLessThan(Service.DAY / 50);
    assertThat(ours.reversals(Service.DAY)).isLessThanOrEqualTo(12);
  }

  /** A random mix of the standard services' traits. */
  private static Service randomService(long seed, int minutes) {
    SplittableRandom random = new SplittableRandom(seed);
    double low = random.nextDouble(2, 8);
    Service service =
        new Service(
            "random" + seed,
            Services.dailyTraffic(
                random, low, low * random.nextDouble(1.5, 3), random.nextDouble(0.01, 0.06)));
    service.startUpMinutes = random.nextInt(1, 5);
    service.startUpCores = random.nextDouble(0, 2.5);
    service.idleCores = random.nextDouble(0, 0.3);
    service.limitCores = List.of(1, 2, 4).get(random.nextInt(3));
    service.memory = random.nextDouble(0.2, 1.3);
    service.sendsStatus = random.nextInt(3) > 0;
    service.rolloutAt = random.nextBoolean() ? random.nextInt(Service.DAY) : -1;
    service.event(
        random.nextInt(Service.DAY + 60, minutes - 120),
        random.nextInt(20, 90),
        List.of(0.05, 1.0, 2.0, 3.0).get(random.nextInt(4)));
    return service;
  }
}
