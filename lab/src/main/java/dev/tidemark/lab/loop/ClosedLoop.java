package dev.tidemark.lab.loop;

import dev.tidemark.job.collectors.CollectorFormat;
import dev.tidemark.job.collectors.Metric;
import dev.tidemark.job.collectors.MetricMapping;
import dev.tidemark.job.graph.InMemoryJob;
import dev.tidemark.job.settings.MappingOptions;
import dev.tidemark.job.settings.Options;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.job.settings.UserError;
import dev.tidemark.job.wire.BadRecord;
import dev.tidemark.models.capacity.Decision;
import dev.tidemark.models.pipeline.InMemoryPipeline;
import dev.tidemark.models.series.Sample;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Runs Deployments that obey the in-memory pipeline, which reads their metrics through the
 * Kubernetes mapping.
 */
public final class ClosedLoop {
  private static final long START = Instant.parse("2025-03-03T00:00:00Z").toEpochMilli();
  private static final long MINUTE = 60_000;

  private final Settings settings;
  private final int deliveryMinutes;
  private final boolean reactiveTrigger;

  /**
   * Prepares a loop.
   *
   * @param deliveryMinutes from the end of a step until the autoscaler has its decision
   * @param reactiveTrigger whether the ScaledObject's second trigger is in force too
   */
  public ClosedLoop(Settings settings, int deliveryMinutes, boolean reactiveTrigger) {
    if (settings.get(Options.STEP).toMillis() % MINUTE != 0) {
      throw new UserError("The loop is scraped once a minute, so its step must be whole minutes.");
    }
    this.settings = settings;
    this.deliveryMinutes = deliveryMinutes;
    this.reactiveTrigger = reactiveTrigger;
  }

  public Trace run(Service service, int minutes) throws BadRecord {
    InMemoryPipeline pipeline = InMemoryJob.of(settings);
    MetricMapping mapping =
        MappingOptions.mapping(settings, settings.inputs().get(0), CollectorFormat.PROMETHEUS);
    long step = settings.get(Options.STEP).toMinutes();
    Deployment deployment = new Deployment(service, minutes);
    Hpa hpa = new Hpa();
    NavigableMap<Integer, Integer> unitsByDelivery = new TreeMap<>();
    List<Sample> samples = new ArrayList<>();
    for (int minute = 0; minute < minutes; minute++) {
      long time = START + minute * MINUTE + MINUTE / 2;
      deployment.run(minute);
      for (Metric metric : deployment.scrape(minute, String.valueOf(time)).toList()) {
        samples.addAll(mapping.samples(metric, ZoneOffset.UTC, time));
      }
      if ((minute + 1) % step == 0) {
        for (Decision decision : pipeline.advance(time, samples).decisions()) {
          unitsByDelivery.put(minute + deliveryMinutes, decision.units());
          deployment.trace.decisions().add(decision);
        }
        samples.clear();
      }
      Map.Entry<Integer, Integer> delivered = unitsByDelivery.floorEntry(minute);
      if (minute < service.handoverAt) {
        hpa.scale(deployment);
      } else if (delivered != null) {
        obey(deployment, delivered.getValue());
      }
    }
    return deployment.trace;
  }

  /** Of two triggers, the larger request wins. */
  private void obey(Deployment deployment, int units) {
    int reactive = reactiveTrigger ? deployment.tolerate(deployment.readyUse()) : 0;
    deployment.scaleTo(Math.max(deployment.tolerate(units), reactive));
  }
}
