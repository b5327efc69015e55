package dev.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.cli.server.LiveState;
import dev.tidemark.cli.server.Server;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.operators.records.OutputRecord;
import dev.tidemark.operators.records.OutputTopic;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.io.IOUtils;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The shipped rules, from serve through a real Prometheus to a real Alertmanager. */
@Timeout(120)
class AlertmanagerTest {
  @TempDir Path folder;

  private final LiveState state = new LiveState(new Settings(Map.of()));

  private void send(String host, String incident, boolean open) {
    ObjectNode record =
        CliRun.JSON
            .createObjectNode()
            .put("id", host)
            .put("incident", incident)
            .put("entity", host)
            .put("resource", "cpu")
            .put("memberOf", "shop/" + incident)
            .put("time", "2026-03-02T03:10:00Z")
            .put("openedAt", "2026-03-02T03:10:00Z")
            .put("state", open ? "open" : "closed")
            .put("kind", "spike")
            .put("reason", "90 at 03:10 on \"" + host + "\"");
    record.putObject("labels").put("k8s.team", "payments");
    state.accept(new OutputRecord(OutputTopic.ANOMALIES, host, record.toString().getBytes(UTF_8)));
  }

  private static List<JsonNode> alerts(String address, String name) throws IOException {
    return CliRun.parse(
            IOUtils.toString(
                URI.create("http://" + address + "/api/v2/alerts?filter=alertname%3D" + name),
                UTF_8))
        .valueStream()
        .toList();
  }

  @Test
  void anIncidentIsOneAlertThatResolvesWithItsLastEpisodeAndAFloodIsBounded() throws Exception {
    String address = "127.0.0.1:" + PrometheusServer.freePort();
    Path config =
        Files.writeString(
            folder.resolve("alertmanager.yml"),
            "route: {receiver: nobody}\nreceivers: [{name: nobody}]");
    Process alertmanager =
        new ProcessBuilder(
                Browser.program("prometheus-alertmanager").toString(),
                "--config.file=" + config,
                "--storage.path=" + folder.resolve("alerts"),
                "--web.listen-address=" + address,
                "--cluster.listen-address=")
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("log").toFile())
            .start();
    state.markReady();
    IntStream.range(0, 30).forEach(host -> send("web " + host, "web", true));
    try (Server server =
            new Server(state, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), "");
        PrometheusServer unused =
            new PrometheusServer(
                folder.resolve("prometheus"),
                """
            global: {scrape_interval: 1s, evaluation_interval: 1s}
            rule_files: [%s]
            alerting: {alertmanagers: [{static_configs: [{targets: ["%s"]}]}]}
            scrape_configs: [{job_name: tidemark, static_configs: [{targets: ["%s"]}]}]
            """
                    .formatted(
                        Path.of("../deploy/prometheus-alerts.yaml").toAbsolutePath(),
                        address,
                        URI.create(server.address()).getAuthority()),
                "--rules.alert.resend-delay=1s")) {
      ConditionFactory soon = await().atMost(Duration.ofMinutes(1)).ignoreExceptions();
      JsonNode alert =
          soon.until(() -> alerts(address, "TidemarkIncident"), found -> found.size() == 1).get(0);
      assertThat(alert.at("/labels/service").asText()).isEqualTo("shop/web");
      assertThat(alert.at("/labels/label_k8s_team").asText()).isEqualTo("payments");
      assertThat(alert.at("/annotations/summary").asText())
          .isEqualTo("shop/web cpu, spike: 90 at 03:10 on \"web 0\"");
      assertThat(URI.create(alert.at("/annotations/chart").asText()).getFragment())
          .startsWith("series/web 0 · cpu");

      IntStream.range(0, 29).forEach(host -> send("web " + host, "web", false));
      soon.until(
          () -> alerts(address, "TidemarkIncident"),
          found ->
              found.size() == 1
                  && found.get(0).get("fingerprint").equals(alert.get("fingerprint"))
                  && found.get(0).at("/annotations/description").asText().endsWith(": 1."));
      send("web 29", "web", false);
      soon.until(() -> alerts(address, "TidemarkIncident").isEmpty());

      IntStream.range(0, 500).forEach(host -> send("lone " + host, "incident " + host, true));
      assertThat(soon.until(() -> alerts(address, "TidemarkIncident"), found -> found.size() >= 50))
          .hasSize(50);
    } finally {
      alertmanager.destroy();
    }
  }
}
