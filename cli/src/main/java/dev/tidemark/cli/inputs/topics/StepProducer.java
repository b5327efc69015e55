package dev.tidemark.cli.inputs.topics;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.cli.kafka.KafkaClients;
import dev.tidemark.cli.kafka.TopicAdmin;
import dev.tidemark.job.settings.Options;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.job.wire.SampleJson;
import dev.tidemark.models.series.Sample;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/**
 * Sends whole steps to an input topic. Each batch is one transaction with the time that it reaches,
 * so a producer that starts again neither skips nor repeats a step.
 */
public final class StepProducer implements AutoCloseable {
  private final Settings settings;
  private final String topic;
  private final String group;
  private final KafkaProducer<byte[], byte[]> producer;
  private boolean inTransaction;

  public StepProducer(Settings settings, String topic) {
    this.settings = settings;
    this.topic = topic;
    group = settings.get(Options.JOB_NAME) + "-collect-" + topic;
    producer =
        KafkaClients.producer(settings, Map.of(ProducerConfig.TRANSACTIONAL_ID_CONFIG, group));
  }

  /** Takes over from any earlier producer, and returns the time that it reached. */
  public Optional<Long> resume() {
    producer.initTransactions();
    try (TopicAdmin admin = new TopicAdmin(settings)) {
      return Optional.ofNullable(admin.offsetsOf(group).get(new TopicPartition(topic, 0)))
          .map(offset -> Instant.parse(offset.metadata()).toEpochMilli());
    }
  }

  public void send(Sample sample) {
    send(
        new ProducerRecord<>(
            topic, sample.series().id().getBytes(UTF_8), SampleJson.write(sample)));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The commit throws any failure.
  private void send(ProducerRecord<byte[], byte[]> record) {
    if (!inTransaction) {
      producer.beginTransaction();
      inTransaction = true;
    }
    producer.send(record);
  }

  /** Commits what was sent, which is every sample before a time. */
  @SuppressWarnings(
      "removal") // The group only holds the time, so no consumer can give its metadata.
  public void commit(long time) {
    producer
        .partitionsFor(topic)
        .forEach(
            partition ->
                send(
                    new ProducerRecord<>(
                        topic, partition.partition(), null, SampleJson.heartbeat(time))));
    producer.sendOffsetsToTransaction(
        Map.of(
            new TopicPartition(topic, 0),
            new OffsetAndMetadata(0, Instant.ofEpochMilli(time).toString())),
        new ConsumerGroupMetadata(group));
    producer.commitTransaction();
    inTransaction = false;
  }

  @Override
  public void close() {
    producer.close(Duration.ofSeconds(2));
  }
}
