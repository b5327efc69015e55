package dev.tidemark.job.kafka;

import static java.util.Objects.requireNonNull;

import dev.tidemark.job.settings.CalendarOptions;
import dev.tidemark.job.settings.Options;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.job.settings.SpotOptions;
import dev.tidemark.operators.intake.AlwaysIdleWatermarks;
import dev.tidemark.operators.intake.StepWatermarkStrategy;
import dev.tidemark.operators.records.InputRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.KafkaSourceBuilder;
import org.apache.flink.connector.kafka.source.KafkaSourceOptions;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;
import org.apache.kafka.common.TopicPartition;

/** A source for each input topic. */
public final class KafkaInputs {
  /**
   * A source's state is saved under this and its topic, since the offsets in it are that topic's.
   */
  public static final String UID = "source-";

  /**
   * A partition that is this far ahead of the slowest waits, so that a replay holds a bounded
   * number of steps open.
   */
  private static final int DRIFT_STEPS = 144;

  /** Catching up advances by about one drift in each of these. */
  private static final Duration ALIGNMENT_INTERVAL = Duration.ofMillis(100);

  private KafkaInputs() {}

  /**
   * Adds the sources to a job.
   *
   * @param bounded whether to stop at the offsets that the topics have when the job starts
   * @param partitions by topic, where known. A subtask with no partition would hold time back until
   *     it counted as idle.
   */
  public static Map<String, DataStream<InputRecord>> add(
      StreamExecutionEnvironment env,
      Settings settings,
      boolean bounded,
      Map<String, Integer> partitions) {
    WatermarkStrategy<InputRecord> time =
        new StepWatermarkStrategy(
            settings.get(Options.STEP),
            settings.get(Options.LATENESS),
            bounded ? null : settings.get(Options.IDLENESS));
    if (!bounded) {
      time =
          time.withWatermarkAlignment(
              "inputs", settings.get(Options.STEP).multipliedBy(DRIFT_STEPS), ALIGNMENT_INTERVAL);
    }
    Map<String, DataStream<InputRecord>> inputs = new TreeMap<>();
    for (String input : settings.inputs()) {
      String topic = settings.get(Options.INPUT_TOPIC.of(input));
      String format = settings.get(Options.INPUT_FORMAT.of(input));
      Properties properties = new Properties();
      properties.put(ConsumerConfig.GROUP_ID_CONFIG, settings.get(Options.JOB_NAME));
      properties.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
      properties.put("client.id.prefix", settings.get(Options.JOB_NAME) + "-" + input);
      properties.put(
          KafkaSourceOptions.PARTITION_DISCOVERY_INTERVAL_MS.key(),
          String.valueOf(discoveryInterval(settings)));
      properties.putAll(settings.kafka());
      Decoder decoder = Decoder.of(settings, input);
      KafkaSourceBuilder<InputRecord> source =
          KafkaSource.<InputRecord>builder()
              .setProperties(properties)
              .setTopics(topic)
              .setStartingOffsets(
                  new OldestIfDeleted(start(settings.get(Options.INPUT_START.of(input)))))
              .setDeserializer(decoder);
      if (bounded) {
        source.setBounded(OffsetsInitializer.latest());
      }
      SingleOutputStreamOperator<InputRecord> stream =
          env.fromSource(
                  new WatchedSource(source.build(), decoder.retention()),
                  format.equals(SpotOptions.MARKET) || format.equals(CalendarOptions.FORMAT)
                      ? WatermarkStrategy.forGenerator(context -> new AlwaysIdleWatermarks())
                      : time,
                  topic)
              .uid(UID + topic);
      if (partitions.getOrDefault(topic, Integer.MAX_VALUE) < env.getParallelism()) {
        stream.setParallelism(requireNonNull(partitions.get(topic)));
      }
      inputs.put(input, stream);
    }
    return inputs;
  }

  @SuppressWarnings("deprecation") // The connector still takes Kafka's old reset strategy.
  private static OffsetsInitializer start(String start) {
    return switch (start) {
      case "earliest" -> OffsetsInitializer.earliest();
      case "latest" -> OffsetsInitializer.latest();
      case "committed" -> OffsetsInitializer.committedOffsets(OffsetResetStrategy.EARLIEST);
      default -> OffsetsInitializer.timestamp(Instant.parse(start).toEpochMilli());
    };
  }

  /** A new partition must be found well within the lateness, or its first samples would be late. */
  private static long discoveryInterval(Settings settings) {
    return Math.max(1000, Math.min(5000, settings.get(Options.LATENESS).toMillis() / 4));
  }

  /** The connector would apply an input's start to saved offsets that have been deleted, too. */
  @SuppressWarnings("deprecation") // It still takes Kafka's old reset strategy.
  private record OldestIfDeleted(OffsetsInitializer start) implements OffsetsInitializer {
    @Override
    public Map<TopicPartition, Long> getPartitionOffsets(
        Collection<TopicPartition> partitions, PartitionOffsetsRetriever retriever) {
      return start.getPartitionOffsets(partitions, retriever);
    }

    @Override
    public OffsetResetStrategy getAutoOffsetResetStrategy() {
      return OffsetResetStrategy.EARLIEST;
    }
  }
}
