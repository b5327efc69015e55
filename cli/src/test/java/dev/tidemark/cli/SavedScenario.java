package dev.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.cli.kafka.TopicAdmin;
import dev.tidemark.cli.local.LocalFlink;
import dev.tidemark.cli.local.LocalJob;
import dev.tidemark.cli.local.LocalKafka;
import dev.tidemark.job.TidemarkJob;
import dev.tidemark.job.calendar.CalendarJson;
import dev.tidemark.job.graph.PoolWarnings;
import dev.tidemark.job.graph.Topology;
import dev.tidemark.job.kafka.KafkaInputs;
import dev.tidemark.job.kafka.KafkaOutputs;
import dev.tidemark.job.settings.FlinkOptions;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.job.wire.BatchJson;
import dev.tidemark.models.forecast.network.Model;
import dev.tidemark.models.series.MemberStatus;
import dev.tidemark.models.series.Sample;
import dev.tidemark.models.series.SeriesKey;
import dev.tidemark.models.series.SeriesMetadata;
import dev.tidemark.models.spot.allocation.AllocatorInput;
import dev.tidemark.models.spot.batch.BatchJob;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.function.SerializableSupplier;

/**
 * The inputs of the job whose savepoints are committed. From state format 2 on they also have pods,
 * a calendar entry, and two hosts in one incident.
 */
record SavedScenario(int format) {
  /** The savepoint has had the steps before this one, of which the last two are still open. */
  static final int CUT = 56;

  static final int STEPS = 100;

  /** The calendar pins the pods' workload for four steps from this one. */
  static final int PINNED_FROM = CUT + 20;

  interface Act {
    void run(LocalFlink flink, KafkaFixture fixture) throws Exception;
  }

  static long time(int step) {
    return CliRun.START + step * CliRun.STEP;
  }

  private Map<String, String> formatsByTopic() {
    Map<String, String> formats =
        new HashMap<>(Map.of("jobs", "jobs", "market", "market", "counters", "telegraf"));
    if (format >= 2) {
      formats.putAll(Map.of("pods", "prometheus", "calendar", "calendar"));
    }
    return formats;
  }

  /** On a new broker, whose topics hold what the saved offsets have passed. */
  void withFixture(Map<String, String> more, Act act) throws Exception {
    Map<String, String> values =
        new HashMap<>(
            Map.of(
                "name",
                "saved",
                "horizons",
                "30m",
                "parallelism",
                "1",
                "idleness",
                "10m",
                // A new broker would know none of the savepoint's transactions.
                "delivery",
                "at-least-once",
                "inputs.counters.mapping.metrics.0.metric",
                "net.bytes",
                "inputs.counters.mapping.metrics.0.resource",
                "network",
                "inputs.counters.mapping.metrics.0.counter",
                "true"));
    formatsByTopic()
        .forEach(
            (topic, inputFormat) -> {
              values.put("inputs." + topic + ".topic", topic);
              values.put("inputs." + topic + ".format", inputFormat);
            });
    if (format >= 2) {
      values.put("inputs.pods.mapping", "kubernetes");
    }
    values.putAll(more);
    try (LocalKafka kafka = new LocalKafka(Map.of());
        KafkaFixture fixture = new KafkaFixture(kafka.address(), 1, values);
        TopicAdmin topics = new TopicAdmin(fixture.settings());
        LocalFlink flink = new LocalFlink(FlinkOptions.of(fixture.settings()))) {
      formatsByTopic().keySet().forEach(topic -> topics.create(topic, 1));
      fixture.send(
          "market",
          BatchJson.write(new AllocatorInput.Terms(CliRun.START, "m5.xlarge", 0, 1000, 0)));
      if (format >= 2) {
        fixture.send("calendar", pin());
      }
      send(fixture, 0, CUT);
      act.run(flink, fixture);
    }
  }

  LocalJob submit(LocalFlink flink, KafkaFixture fixture, SerializableSupplier<Model> model)
      throws Exception {
    StreamExecutionEnvironment env = flink.environment();
    Map<String, Integer> partitions = new HashMap<>(Map.of(fixture.input, 1));
    formatsByTopic().keySet().forEach(topic -> partitions.put(topic, 1));
    Settings settings = fixture.settings();
    TidemarkJob.ensureCheckpoints(env);
    Topology topology =
        Topology.of(
            settings,
            KafkaInputs.add(env, settings, false, partitions),
            TidemarkJob.catalogue(settings),
            /* backtest= */ false,
            model);
    topology.sinkTo(KafkaOutputs.sink(settings));
    PoolWarnings.log(topology);
    return flink.submit(env);
  }

  void send(KafkaFixture fixture, int from, int to) throws Exception {
    for (int step = from; step < to; step++) {
      long time = time(step);
      fixture.send(webHosts(step), 1);
      fixture.send(
          "counters", ("net,host=edge bytes=" + 1800 * 7 * step + "i " + time).getBytes(UTF_8));
      for (long window : List.of(time, time + BatchJob.WINDOW)) {
        fixture.send("jobs", BatchJson.write(new BatchJob(window, 1, 1.6, 86_400, 2)));
      }
      if (format >= 2) {
        fixture.send(databaseHosts(step), 1);
        for (int pod = 0; pod < 3; pod++) {
          for (String metric : podMetrics(pod, step)) {
            fixture.send("pods", metric.getBytes(UTF_8));
          }
        }
      }
    }
  }

  /**
   * Their load flips at each step. The first leaps just before the cut, so that an episode is open.
   */
  private static List<Sample> webHosts(int step) {
    return IntStream.range(0, 4)
        .mapToObj(
            host ->
                Sample.of(
                    SeriesKey.entity("host-" + host, "cpu"),
                    time(step),
                    host == 0 && step == CUT - 4 ? 99 : 20 + (step + host) % 2 * 10,
                    new SeriesMetadata(100, "web", Map.of("team", "shop"), MemberStatus.UNKNOWN)))
        .toList();
  }

  /** Both leap before the cut, one after the other, and come back after it. */
  private static List<Sample> databaseHosts(int step) {
    return IntStream.range(0, 2)
        .mapToObj(
            host ->
                Sample.of(
                    SeriesKey.entity("db-" + host, "cpu"),
                    time(step),
                    step >= CUT - 4 + host && step < CUT ? 90 : 10,
                    new SeriesMetadata(100, "db", Map.of(), MemberStatus.UNKNOWN)))
        .toList();
  }

  /**
   * A pod uses half of its core, and a quarter of its GiB. Early on, one sample of memory is twice
   * that.
   */
  private static List<String> podMetrics(int pod, int step) {
    String labels =
        "\"namespace\":\"shop\",\"pod\":\"cart-bcdfghjkl-bbbb" + "bcd".charAt(pod) + "\",";
    String app = labels + "\"container\":\"app\"";
    return List.of(
        metric("container_cpu_usage_seconds_total", app, step, 900.0 * step),
        metric("container_memory_working_set_bytes", app, step, step == 10 ? 1 << 29 : 1 << 28),
        metric("kube_pod_container_resource_requests", app + ",\"resource\":\"cpu\"", step, 1),
        metric(
            "kube_pod_container_resource_requests",
            app + ",\"resource\":\"memory\"",
            step,
            1 << 30),
        metric("kube_pod_status_ready", labels + "\"condition\":\"true\"", step, 1),
        metric(
            "kube_pod_owner",
            labels + "\"owner_kind\":\"ReplicaSet\",\"owner_name\":\"cart-bcdfghjkl\"",
            step,
            1));
  }

  private static String metric(String name, String labels, int step, double value) {
    return "{\"name\":\"%s\",\"labels\":{%s},\"timestamp\":%d,\"value\":\"%s\"}"
        .formatted(name, labels, time(step), value);
  }

  private static byte[] pin() {
    return CalendarJson.write(
        "launch",
        Map.of(
            "from",
            Instant.ofEpochMilli(time(PINNED_FROM)).toString(),
            "to",
            Instant.ofEpochMilli(time(PINNED_FROM + 4)).toString(),
            "match",
            "shop/cart",
            "min",
            "9",
            "max",
            "9"),
        Instant.ofEpochMilli(CliRun.START));
  }
}
