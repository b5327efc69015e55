package dev.tidemark.cli.demo;

import dev.tidemark.job.settings.Settings;
import dev.tidemark.models.series.MemberStatus;
import dev.tidemark.models.series.Sample;
import dev.tidemark.models.series.SeriesKey;
import dev.tidemark.models.series.SeriesMetadata;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/**
 * The demo's generated services, each on a fixed number of hosts: a shop with busy evenings and a
 * sale ahead, a search with office hours and a stuck host, a checkout with a peak each noon, and
 * nightly reports.
 */
final class DemoFleet {
  private static final long HOUR = Duration.ofHours(1).toMillis();
  private static final double CORES = 4;
  private static final double SALE_FACTOR = 1.5;

  private static final List<Service> SERVICES =
      List.of(
          new Service(
              "shop",
              10,
              (hour, weekend) ->
                  5 + 8 * bump(hour, 13, 3.5) + (weekend ? 19 : 16) * bump(hour, 20, 2.2)),
          new Service(
              "search",
              6,
              (hour, weekend) ->
                  3 + (weekend ? 4 : 12) * (bump(hour, 10.5, 2) + bump(hour, 15.5, 2))),
          new Service(
              "checkout",
              6,
              (hour, weekend) -> 3 + 4 * bump(hour, 16, 5) + (hour >= 12 && hour < 13 ? 10 : 0)),
          new Service("reports", 3, (hour, weekend) -> 0.8 + 8 * bump(hour, 3, 1)));

  private final SplittableRandom random = new SplittableRandom(1);
  private final ZoneId zone;
  private final long began;
  private final long saleFrom;

  private interface Day {
    double cores(double hour, boolean weekend);
  }

  private record Service(String name, int hosts, Day day) {}

  /** Its incidents lie shortly before the time at which the demo began, and its sale after it. */
  DemoFleet(ZoneId zone, long began) {
    this.zone = zone;
    this.began = began;
    saleFrom = (began / HOUR + 5) * HOUR;
  }

  /** The settings, with the sale in their calendar. */
  Settings announceSale(Settings settings) {
    return settings.withDefaults(
        Map.of(
            "calendar.sale.from",
            Instant.ofEpochMilli(saleFrom).toString(),
            "calendar.sale.to",
            Instant.ofEpochMilli(saleFrom + 2 * HOUR).toString(),
            "calendar.sale.match",
            "shop",
            "calendar.sale.factor",
            String.valueOf(SALE_FACTOR)));
  }

  List<Sample> at(long time) {
    ZonedDateTime local = Instant.ofEpochMilli(time).atZone(zone);
    double hour = local.toLocalTime().toSecondOfDay() / 3600.0;
    boolean weekend = local.getDayOfWeek().compareTo(DayOfWeek.SATURDAY) >= 0;
    List<Sample> samples = new ArrayList<>();
    for (Service service : SERVICES) {
      double cores =
          service.day.cores(hour, weekend)
              * event(service, time)
              * (1 + 0.025 * random.nextGaussian());
      for (int host = 1; host <= service.hosts; host++) {
        String name = service.name + "-" + host;
        boolean stuck = name.equals("search-2") && time >= began - 2 * HOUR && time < began + HOUR;
        double use =
            (stuck ? 0.9 * CORES : cores / service.hosts) * (1 + 0.03 * random.nextGaussian());
        samples.add(
            Sample.of(
                SeriesKey.entity(name, "cpu"),
                time,
                Math.rint(Math.min(CORES, use) * 1e4) / 1e4,
                new SeriesMetadata(CORES, service.name, Map.of(), MemberStatus.UNKNOWN)));
      }
    }
    return samples;
  }

  private double event(Service service, long time) {
    if (service.name.equals("shop") && time >= saleFrom && time < saleFrom + 2 * HOUR) {
      return SALE_FACTOR;
    }
    boolean outage =
        service.name.equals("checkout") && time >= began - 31 * HOUR && time < began - 30 * HOUR;
    return outage ? 0.05 : 1;
  }

  private static double bump(double hour, double peak, double width) {
    double distance = Math.IEEEremainder(hour - peak, 24) / width;
    return Math.exp(-distance * distance / 2);
  }
}
