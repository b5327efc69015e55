package dev.tidemark.models.anomaly;

import dev.tidemark.models.calibration.Forecast;
import dev.tidemark.models.calibration.Prediction;
import dev.tidemark.models.features.HourlyRange;
import dev.tidemark.models.features.Standing;
import dev.tidemark.models.series.Kind;
import dev.tidemark.models.series.Reading;
import dev.tidemark.models.series.SeriesKey;
import dev.tidemark.models.series.Traits;
import dev.tidemark.models.series.Utilization;
import java.util.List;

/**
 * A pool's memory and disks grow with the number of its members, so they are judged for one member.
 */
final class PerMember {
  private PerMember() {}

  static boolean appliesTo(SeriesKey series) {
    return series.kind() == Kind.POOL && (series.resource().equals("memory") || series.isDisk());
  }

  /** Of a pool that has members. The range of its sums says nothing of one member. */
  static Forecast of(Forecast pool) {
    Reading sum = pool.reading();
    int members = sum.basis().count() + sum.basis().missing();
    Traits traits =
        new Traits(
            sum.traits().capacity() / sum.basis().count(),
            null,
            sum.traits().labels(),
            sum.traits().status());
    return new Forecast(
        new Reading(
            sum.series(),
            sum.time(),
            sum.length(),
            sum.count(),
            sum.value() / members,
            traits,
            sum.basis(),
            Utilization.UNKNOWN,
            List.of()),
        pool.context(),
        new Standing(
            pool.standing().warmingUp(),
            pool.standing().constant(),
            pool.standing().beenNegative(),
            HourlyRange.UNKNOWN),
        pool.horizons().stream()
            .limit(1)
            .map(
                next ->
                    new Prediction(next.horizon(), divided(next.curve(), members), next.naive()))
            .toList(),
        pool.explanation());
  }

  /** A new member has used little yet, so a fall is no news. */
  static Vigilance risesOnly(Vigilance vigilance) {
    return new Vigilance(
        vigilance.sensitivity(),
        vigilance.rises(),
        false,
        vigilance.leastDeviation(),
        vigilance.silence());
  }

  private static float[] divided(float[] curve, int members) {
    float[] each = curve.clone();
    for (int knot = 0; knot < each.length; knot++) {
      each[knot] /= members;
    }
    return each;
  }
}
