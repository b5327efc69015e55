package dev.tidemark.lab.loop;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** The services that the closed loop is measured on. */
public final class Services {
  public static final int MINUTES = 4 * Service.DAY;

  private static final int LAST_NOON = MINUTES - Service.DAY / 2;

  private Services() {}

  /** One for each path by which a decision feeds back, all with the same generated traffic. */
  public static List<Service> standard(long seed) {
    return standard(dailyTraffic(new SplittableRandom(seed), 6, 20, 0.03));
  }

  static List<Service> standard(IntToDoubleFunction traffic) {
    return List.of(
        new Service("smooth", traffic),
        new Service("daily-peak", traffic)
            .with(
                service ->
                    IntStream.range(0, 4)
                        .forEach(day -> service.event(day * Service.DAY + 540, 60, 2.5))),
        new Service("memory-over-request", traffic).with(service -> service.memory = 1.1),
        new Service("start-up", traffic).with(service -> service.startUpCores = 2),
        new Service("start-up-no-status", traffic)
            .with(
                service -> {
                  service.startUpCores = 2;
                  service.sendsStatus = false;
                }),
        new Service("rollout", traffic)
            .with(
                service -> {
                  service.startUpCores = 2;
                  service.rolloutAt = 840;
                }),
        new Service("idle-overhead", traffic).with(service -> service.idleCores = 0.25),
        new Service("handover", traffic).with(service -> service.handoverAt = 2 * Service.DAY),
        new Service("surge", traffic)
            .with(
                service -> {
                  service.limitCores = 1;
                  service.event(LAST_NOON + 60, 120, 3);
                }),
        new Service("outage", traffic)
            .with(
                service -> {
                  service.limitCores = 1;
                  service.event(LAST_NOON + 60, 60, 0.05);
                }));
  }

  /**
   * A daily wave that peaks in the afternoon, with a slow drift and noise from minute to minute.
   */
  static IntToDoubleFunction dailyTraffic(
      SplittableRandom random, double low, double high, double noise) {
    double[] cores = new double[MINUTES];
    double drift = 0;
    for (int minute = 0; minute < MINUTES; minute++) {
      drift = 0.995 * drift + 0.005 * random.nextGaussian();
      double wave = (1 - Math.cos(2 * Math.PI * (minute - 180) / Service.DAY)) / 2;
      cores[minute] = (low + (high - low) * wave) * Math.exp(drift + noise * random.nextGaussian());
    }
    return minute -> cores[minute];
  }
}
