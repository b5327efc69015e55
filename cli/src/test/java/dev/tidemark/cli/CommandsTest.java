package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.operators.records.OutputTopic;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommandsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {"demo", "backtest", "run", "replay", "generate", "serve", "profile", "allocate"})
  void everyCommandHasHelp(String command) {
    CliRun run = CliRun.of(command, "--help");
    assertThat(run.status()).isZero();
    assertThat(run.out()).contains("Usage: tidemark " + command, "--config", "--set");
  }

  @Test
  void aUsersMistakeGetsALineAndStatusTwo() throws IOException {
    Path out = folder.resolve("out");
    Path notes = Files.writeString(folder.resolve("notes.csv"), "when,what\n1,2\n");
    Path cut = Files.write(folder.resolve("cut.csv.gz"), new byte[] {31, -117, 8});
    Path good = CliRun.csv(folder, CliRun.rows(CliRun.fleet(1)));

    assertMistake(
        CliRun.of("backtest", folder.resolve("absent.csv"), "--out", out),
        "absent.csv: no such file");
    assertMistake(
        CliRun.of("backtest", notes, "--out", out),
        "expected a header with the columns timestamp, entity, resource, value");
    assertMistake(CliRun.of("backtest", cut, "--out", out), "cut short");
    assertMistake(
        CliRun.of("backtest", CliRun.csv(folder, List.of("soon,a,cpu,1,,")), "--out", out),
        "line 2: timestamp 'soon'");
    assertMistake(CliRun.of("backtest", good, "--out", notes), "a file is in the way");
    assertMistake(
        CliRun.of("backtest", good, "--out", out, "--set", "setp=1m"), "Did you mean step?");
    assertMistake(
        CliRun.of(
            "backtest",
            good,
            "--out",
            out,
            "--set",
            "flink.execution.checkpointing.interval=often"),
        "execution.checkpointing.interval");
    assertMistake(
        CliRun.of("backtest", good, "--out", out, "--set", "model=racann"),
        "needs the Deeplearning4j and ND4J jars");
    assertMistake(CliRun.of("backtest", good), "--out");
    assertMistake(CliRun.of(), "Missing required subcommand");
  }

  @Test
  void runSaysWhenNoBrokerAnswers() throws IOException {
    try (ServerSocket mute = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String address = "127.0.0.1:" + mute.getLocalPort();
      CliRun run =
          CliRun.of(
              "run",
              "--set",
              "kafka.bootstrap.servers=" + address,
              "--set",
              "kafka.request.timeout.ms=500");
      assertThat(run.status()).isEqualTo(1);
      assertThat(run.err())
          .startsWith("tidemark: No Kafka broker answered at " + address)
          .hasLineCount(1);
    }
  }

  @Test
  void generateIsSeededAndDemoGivesItsBacktestsResults() throws IOException {
    Path file = folder.resolve("fleet.csv.gz");
    for (Path target : List.of(file, folder.resolve("again.csv.gz"))) {
      assertThat(
              CliRun.of(
                      "generate",
                      "--out",
                      target,
                      "--machines",
                      4,
                      "--days",
                      3,
                      "--set",
                      "step=30m")
                  .out())
          .contains("synthetic samples of 8 series");
    }
    assertThat(file).hasSameBinaryContentAs(folder.resolve("again.csv.gz"));

    CliRun backtest =
        CliRun.of("backtest", file, "--out", folder.resolve("backtest"), "--set", "step=30m");
    CliRun demo =
        CliRun.of("demo", file, "--exit", "--out", folder.resolve("demo"), "--set", "step=30m");

    assertThat(List.of(backtest.status(), demo.status()))
        .as(backtest.err() + demo.err())
        .containsOnly(0);
    assertThat(demo.out()).contains("Flink web UI  http://127.0.0.1:", "web-1 cpu");
    assertThat(CliRun.lines(folder.resolve("demo"), "forecasts")).hasSizeGreaterThan(1000);
    for (OutputTopic output : OutputTopic.values()) {
      assertThat(CliRun.lines(folder.resolve("demo"), output.label()).stream().sorted().toList())
          .isEqualTo(
              CliRun.lines(folder.resolve("backtest"), output.label()).stream().sorted().toList());
    }
  }

  private static void assertMistake(CliRun run, String message) {
    assertThat(run.status()).as(run.err()).isEqualTo(2);
    assertThat(run.err()).contains(message).doesNotContain("\tat ", "Exception");
    assertThat(run.out()).isEmpty();
  }
}
