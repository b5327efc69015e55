package dev.tidemark.cli.prometheus;

import dev.tidemark.job.collectors.Mapping;
import dev.tidemark.job.collectors.Pick;
import dev.tidemark.job.collectors.Producer;
import dev.tidemark.job.settings.MappingKeys;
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
  static Mapping mapping(
      PrometheusApi prometheus,
      Settings settings,
      String input,
      List<String> namespaces,
      long from,
      long to)
      throws InterruptedException {
    String span = namespaces.isEmpty() ? "" : " in the namespaces " + String.join(", ", namespaces);
    List<String> sought = new ArrayList<>();
    boolean isChosen = MappingKeys.selectsMetrics(settings, input);
    for (String preset :
        isChosen || !namespaces.isEmpty()
            ? List.of("kubernetes")
            : List.of("kubernetes", "hosts")) {
      Mapping mapping =
          MappingKeys.mapping(
              isChosen ? settings : settings.with("inputs." + input + ".mapping", preset),
              input,
              Producer.PROMETHEUS);
      Set<String> missing = new TreeSet<>();
      boolean hasUse = false;
      for (List<Pick> picks : queried(mapping)) {
        MetricQuery query = MetricQuery.of(picks, namespaces);
        boolean isUse = picks.stream().anyMatch(pick -> pick.meter().isUse());
        String loss =
            picks.stream()
                .map(Pick::ifAbsent)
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
  static List<List<Pick>> queried(Mapping mapping) {
    return new TreeMap<>(mapping.picks())
        .values().stream()
            .filter(picks -> picks.get(0).parts().isEmpty() || !picks.get(0).metric().contains("."))
            .toList();
  }
}
