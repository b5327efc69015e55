package dev.tidemark.cli.inputs.prometheus;

import dev.tidemark.job.collectors.CollectorFormat;
import dev.tidemark.job.collectors.MetricMapping;
import dev.tidemark.job.collectors.MetricSelector;
import dev.tidemark.job.settings.MappingOptions;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.job.settings.UserError;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Finds out what a Prometheus has: pods, or else hosts, and which useful metrics are missing. */
final class Discovery {

  private Discovery() {}

  /** The settings' mapping, or else the preset that fits what Prometheus has in a span of time. */
  static MetricMapping mapping(
      PrometheusApi prometheus,
      Settings settings,
      String input,
      List<String> namespaces,
      long from,
      long to)
      throws InterruptedException {
    String span = namespaces.isEmpty() ? "" : " in the namespaces " + String.join(", ", namespaces);
    List<String> sought = new ArrayList<>();
    boolean isChosen = MappingOptions.selectsMetrics(settings, input);
    for (String preset :
        isChosen || !namespaces.isEmpty()
            ? List.of("kubernetes")
            : List.of("kubernetes", "hosts")) {
      MetricMapping mapping =
          MappingOptions.mapping(
              isChosen ? settings : settings.with("inputs." + input + ".mapping", preset),
              input,
              CollectorFormat.PROMETHEUS);
      Set<String> missing = new TreeSet<>();
      boolean hasUse = false;
      for (List<MetricSelector> selectors : queried(mapping)) {
        MetricQuery query = MetricQuery.of(selectors, namespaces);
        boolean isUse = selectors.stream().anyMatch(selector -> selector.aggregation().isUse());
        String loss =
            selectors.stream()
                .map(MetricSelector::ifAbsent)
                .filter(text -> !text.isEmpty())
                .findFirst()
                .orElse(isUse ? "its series are missing" : "");
        if (prometheus
            .get(
                "label/__name__/values",
                Map.of(
                    "match[]",
                    query.selector(),
                    "start",
                    MetricQuery.seconds(from),
                    "end",
                    MetricQuery.seconds(to)))
            .labelValues
            .contains(query.metric())) {
          hasUse |= isUse;
        } else if (!loss.isEmpty()) {
          missing.add("Prometheus has no " + query.metric() + ", so " + loss + ".");
          if (isUse) {
            sought.add(query.metric());
          }
        }
      }
      if (hasUse) {
        missing.forEach(prometheus::warnOnce);
        if (preset.equals("hosts") && mapping.pool().isEmpty()) {
          prometheus.warnOnce(
              "Prometheus has no pods, so its hosts are read. For decisions, name the label that groups them, as in --set inputs."
                  + input
                  + ".mapping.pool=job.");
        }
        return mapping;
      }
    }
    throw new UserError(
        "Prometheus at "
            + prometheus.address()
            + " has no data"
            + span
            + " from "
            + Instant.ofEpochMilli(from)
            + " to "
            + Instant.ofEpochMilli(to)
            + " for "
            + String.join(", ", sought.stream().sorted().toList())
            + ". Check what it scrapes and the tenant, or list other metrics under inputs."
            + input
            + ".mapping.metrics.");
  }

  /** The selectors of each metric. The presets' names with dots are other collectors'. */
  static List<List<MetricSelector>> queried(MetricMapping mapping) {
    return new TreeMap<>(mapping.selectors())
        .values().stream()
            .filter(
                selectors ->
                    selectors.get(0).parts().isEmpty() || !selectors.get(0).metric().contains("."))
            .toList();
  }
}
