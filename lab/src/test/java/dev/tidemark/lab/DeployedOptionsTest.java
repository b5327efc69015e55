package dev.tidemark.lab;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.lab.benchmark.DeployedJvm;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeployedOptionsTest {
  @ParameterizedTest
  @ValueSource(strings = {"compose.yaml", "flink-deployment.yaml"})
  void theLiveBenchmarkHasTheOptionsThatAreShipped(String file) {
    assertThat(Path.of("..", "deploy", file))
        .content()
        .contains("env.java.opts.taskmanager: " + String.join(" ", DeployedJvm.OPTIONS) + "\n");
  }
}
