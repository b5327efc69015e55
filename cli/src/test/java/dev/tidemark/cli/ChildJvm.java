package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidemark.cli.commands.Tidemark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Stream;

/** A main class in a process of its own, which can be killed. */
final class ChildJvm implements AutoCloseable {
  private final Process process;
  private final Path log;

  ChildJvm(Path folder, Map<String, String> environment, Class<?> main, Object... arguments)
      throws IOException {
    log = Files.createTempFile(folder, "process", ".log");
    ProcessBuilder builder =
        new ProcessBuilder(
            Stream.concat(
                    Stream.of(
                        Path.of(System.getProperty("java.home"), "bin", "java"),
                        "-XX:TieredStopAtLevel=1",
                        "--add-opens=java.base/java.util=ALL-UNNAMED",
                        "-Djava.io.tmpdir=" + folder,
                        "-cp",
                        System.getProperty("java.class.path"),
                        main.getName()),
                    Arrays.stream(arguments))
                .map(Object::toString)
                .toList());
    builder.environment().putAll(environment);
    process =
        builder
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
  }

  static ChildJvm tidemark(Path folder, Object... arguments) throws IOException {
    return new ChildJvm(folder, Map.of(), Tidemark.class, arguments);
  }

  String log() throws IOException {
    return Files.readString(log);
  }

  void awaitLog(String text) {
    await().atMost(Duration.ofMinutes(2)).untilAsserted(() -> assertThat(log()).contains(text));
  }

  /** Sends SIGTERM, and returns the exit status. */
  int stop() throws InterruptedException {
    process.destroy();
    return process.waitFor();
  }

  void kill() {
    process.destroyForcibly().onExit().join();
  }

  @Override
  public void close() {
    kill();
  }
}
