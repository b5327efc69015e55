package dev.tidemark.job.racann;

import dev.tidemark.job.settings.UserError;
import dev.tidemark.models.racann.RacannBackend;
import java.util.List;
import org.apache.flink.util.function.SerializableSupplier;

/** Checks that Deeplearning4j is on the class path, without loading it. */
public final class Dl4jLoader {
  private static final List<String> NEEDED =
      List.of(
          "org/deeplearning4j/nn/graph/ComputationGraph.class",
          "org/nd4j/linalg/cpu/nativecpu/CpuBackend.class");

  private Dl4jLoader() {}

  /** Makes backends, if it can. */
  public static SerializableSupplier<RacannBackend> backends() {
    if (NEEDED.stream()
        .anyMatch(name -> Dl4jLoader.class.getClassLoader().getResource(name) == null)) {
      throw new UserError(
          "Setting model: racann needs the Deeplearning4j and ND4J jars, which are absent."
              + " Put them in the lib folder of Flink's client and of every cluster process: scripts/racann-libs DIR copies them.");
    }
    return () -> new Dl4jRacannBackend();
  }
}
