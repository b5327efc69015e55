package dev.tidemark.job.settings;

import java.util.HashMap;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.PipelineOptions;

/** The options that the job gives Flink. */
public final class FlinkOptions {
  /** Results or saved state depend on these. */
  private static final Map<String, String> FIXED =
      Map.of(
          "state.backend.type", "rocksdb",
          "pipeline.max-parallelism", String.valueOf(Options.MAX_PARALLELISM),
          "pipeline.generic-types", "false",
          "execution.runtime-mode", "STREAMING",
          // Unaligned barriers overtake watermarks, so subtasks would disagree on which steps had
          // closed.
          "execution.checkpointing.unaligned.enabled", "false");

  private static final Map<String, String> DEFAULTS =
      Map.of(
          "pipeline.object-reuse",
          "true",
          "state.backend.rocksdb.timer-service.factory",
          "HEAP",
          "state.backend.rocksdb.use-bloom-filter",
          "true",
          // The first two levels are soon rewritten, since every series changes at every step.
          "state.backend.rocksdb.compression.per.level",
          "NO_COMPRESSION;NO_COMPRESSION;LZ4_COMPRESSION",
          "state.backend.rocksdb.options-factory",
          RocksDbTuning.class.getName(),
          // Half as many blocks to index and compress as by default.
          "state.backend.rocksdb.block.blocksize",
          "8kb",
          "execution.checkpointing.num-retained",
          "2",
          "execution.checkpointing.incremental",
          "true",
          "execution.checkpointing.externalized-checkpoint-retention",
          "RETAIN_ON_CANCELLATION",
          "execution.checkpointing.tolerable-failed-checkpoints",
          "3");

  private FlinkOptions() {}

  static void check(Map<String, String> given) {
    FIXED.forEach(
        (key, value) -> {
          if (!given.getOrDefault(key, value).equalsIgnoreCase(value)) {
            throw new UserError(
                "Setting flink."
                    + key
                    + " can't be changed: Tidemark needs it to be "
                    + value
                    + ".");
          }
        });
  }

  /** Tidemark's defaults, overridden by the user's {@code flink.*} settings. */
  public static Configuration of(Settings settings) {
    Map<String, String> options = new HashMap<>(DEFAULTS);
    options.put(PipelineOptions.NAME.key(), settings.get(Options.JOB_NAME));
    options.putAll(settings.flink());
    options.putAll(FIXED);
    settings
        .find(Options.PARALLELISM)
        .ifPresent(count -> options.put(CoreOptions.DEFAULT_PARALLELISM.key(), count.toString()));
    return Configuration.fromMap(options);
  }
}
