package dev.tidemark.job.collectors;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tidemark.job.graph.InMemoryJob;
import dev.tidemark.job.settings.MappingOptions;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.models.forecast.calibration.Forecast;
import dev.tidemark.models.pipeline.InMemoryPipeline;
import dev.tidemark.models.pipeline.Routing;
import dev.tidemark.models.series.Reading;
import dev.tidemark.models.series.Sample;
import dev.tidemark.operators.records.InputRecord;
import dev.tidemark.operators.records.SourcePosition;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DisksTest {
  private static final long TIME = 1_741_000_000;

  private static String otlp(String mount, String type, String state, int bytes) {
    return "{\"timeUnixNano\":\"%d000000000\",\"asInt\":\"%d\",\"attributes\":[%s,%s,%s]}"
        .formatted(
            TIME,
            bytes,
            attribute("mountpoint", mount),
            attribute("type", type),
            attribute("state", state));
  }

  private static String attribute(String key, String value) {
    return "{\"key\":\"%s\",\"value\":{\"stringValue\":\"%s\"}}".formatted(key, value);
  }

  /** A file system of 800 bytes, of which 200 are used. */
  private static List<String> records(CollectorFormat collector, String mount, String type) {
    return switch (collector) {
      case OTLP ->
          List.of(
              "{\"resourceMetrics\":[{\"resource\":{\"attributes\":[%s]},\"scopeMetrics\":[{\"metrics\":[{\"name\":\"system.filesystem.usage\",\"sum\":{\"aggregationTemporality\":2,\"dataPoints\":[%s,%s,%s]}}]}]}]}"
                  .formatted(
                      attribute("host.name", "a"),
                      otlp(mount, type, "used", 200),
                      otlp(mount, type, "free", 600),
                      otlp(mount, type, "reserved", 40)));
      case TELEGRAF ->
          List.of(
              "disk,host=a,path=%s,fstype=%s used=200i,free=600i,total=840i,used_percent=25 %d000000000"
                  .formatted(mount, type, TIME));
      case PROMETHEUS ->
          Map.of("size", 800, "avail", 600).entrySet().stream()
              .map(
                  metric ->
                      "{\"timestamp\":\"%s\",\"name\":\"node_filesystem_%s_bytes\",\"value\":\"%d\",\"labels\":{\"instance\":\"a\",\"mountpoint\":\"%s\",\"fstype\":\"%s\"}}"
                          .formatted(
                              Instant.ofEpochSecond(TIME),
                              metric.getKey(),
                              metric.getValue(),
                              mount,
                              type))
              .toList();
      case METRICBEAT ->
          List.of(
              "{\"@timestamp\":\"%s\",\"host\":{\"name\":\"a\"},\"system\":{\"filesystem\":{\"mount_point\":\"%s\",\"type\":\"%s\",\"available\":600,\"used\":{\"bytes\":200}}}}"
                  .formatted(Instant.ofEpochSecond(TIME), mount, type));
    };
  }

  @ParameterizedTest
  @EnumSource
  void eachRealFileSystemIsASeriesThatDecidesNothing(CollectorFormat collector) {
    Settings settings = new Settings(Map.of("inputs.metrics.mapping.pool", collector.host));
    MetricMapping mapping = MappingOptions.mapping(settings, "metrics", collector);
    List<Sample> samples = new ArrayList<>();
    Map.of("/", "ext4", "/var", "xfs", "/tmp", "tmpfs", "/var/lib/kubelet/pods/1/volumes/a", "ext4")
        .forEach(
            (mount, type) ->
                records(collector, mount, type)
                    .forEach(
                        record ->
                            mapping.read(
                                record.getBytes(UTF_8),
                                SourcePosition.line("dump", 1),
                                ZoneOffset.UTC,
                                1000 * TIME,
                                input -> {
                                  if (input instanceof InputRecord.Accepted accepted) {
                                    samples.add(accepted.sample());
                                  }
                                })));

    InMemoryPipeline.Results results = InMemoryJob.of(settings).advance(1000 * TIME, samples);

    assertThat(results.forecasts())
        .map(Forecast::reading)
        .filteredOn(Routing::isEntity)
        .extracting(
            reading -> reading.series().resource(),
            Reading::value,
            reading -> reading.metadata().capacity(),
            reading -> reading.metadata().pool())
        .containsExactlyInAnyOrder(
            tuple("disk:/", 200.0, 800.0, "a"), tuple("disk:/var", 200.0, 800.0, "a"));
    assertThat(results.decisions()).isEmpty();
  }
}
