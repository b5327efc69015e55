package dev.tidemark.lab.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.lab.Lab;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Runs the live benchmark in a JVM of its own, with the options that deploy/ gives a TaskManager.
 */
public final class DeployedJvm {
  public static final List<String> OPTIONS =
      List.of(
          "-XX:+UseParallelGC",
          "-XX:NewRatio=4",
          "-XX:+UseTransparentHugePages",
          "--add-modules=jdk.incubator.vector");

  private DeployedJvm() {}

  /** Its figures; empty if it failed, which it has then said. */
  public static Optional<ObjectNode> benchmark(long heapBytes, List<String> arguments)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(OPTIONS);
    command.addAll(
        List.of(
            "-XX:+IgnoreUnrecognizedVMOptions",
            "-XX:+DisplayVMOutputToStderr",
            "--add-opens=java.base/java.util=ALL-UNNAMED",
            "-Djava.io.tmpdir=" + System.getProperty("java.io.tmpdir"),
            // Flink's start script sets both.
            "-Xms" + heapBytes / 1024 + "k",
            "-Xmx" + heapBytes / 1024 + "k",
            "-cp",
            System.getProperty("java.class.path"),
            Lab.class.getName(),
            "benchmark",
            "--json"));
    command.addAll(arguments);
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    List<String> lines = process.inputReader(UTF_8).lines().toList();
    return process.waitFor() == 0
        ? Optional.of(new ObjectMapper().readValue(lines.get(lines.size() - 1), ObjectNode.class))
        : Optional.empty();
  }
}
