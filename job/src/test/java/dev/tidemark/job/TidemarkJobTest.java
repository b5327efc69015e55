package dev.tidemark.job;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TidemarkJobTest {
  @Test
  void otherFlinkVersionsAreRefusedByName() {
    Stream.of("2.1.0", "2.2.1", "2.2-SNAPSHOT", "<unknown>")
        .forEach(TidemarkJob::checkFlinkVersion);
    for (String version : List.of("1.20.1", "2.0.0", "2.3.0", "2.10.0")) {
      assertThatThrownBy(() -> TidemarkJob.checkFlinkVersion(version))
          .hasMessageContaining("This is Flink " + version);
    }
  }
}
