package dev.tidemark.cli.inputs.prometheus;

import dev.tidemark.job.collectors.MetricMapping;
import dev.tidemark.job.settings.Options;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.models.series.Resampler;
import java.time.Duration;
import java.util.List;

/** A Prometheus that has answered, with the metrics and the history to read from it. */
public final class PrometheusSource {
  final PrometheusApi prometheus;
  private final MetricMapping mapping;
  private final List<String> namespaces;
  private final long step;
  private final long lateness;
  private final long start;

  PrometheusSource(
      PrometheusApi prometheus,
      Settings settings,
      String input,
      List<String> namespaces,
      Duration history)
      throws InterruptedException {
    this.prometheus = prometheus;
    this.namespaces = namespaces;
    step = settings.get(Options.STEP).toMillis();
    lateness = settings.get(Options.LATENESS).toMillis();
    start = (completeUntil() - history.toMillis()) / step * step;
    try {
      mapping =
          Discovery.mapping(
              prometheus,
              settings,
              input,
              namespaces,
              start - Resampler.counterMemory(step),
              System.currentTimeMillis());
    } catch (PrometheusError e) {
      throw e.fatal();
    }
  }

  long start() {
    return start;
  }

  long step() {
    return step;
  }

  /** The end of the last step that is no longer waited for. */
  long completeUntil() {
    return (System.currentTimeMillis() - lateness) / step * step;
  }

  StepReader readFrom(long time) {
    return new StepReader(prometheus, mapping, namespaces, step, time);
  }
}
