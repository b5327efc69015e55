package dev.tidemark.job.kafka;

import dev.tidemark.operators.records.InputRecord;
import dev.tidemark.operators.records.SourcePosition;
import java.io.Serializable;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Notices records that Kafka deleted before they were read. The consumer itself skips them in
 * silence.
 */
final class RetentionWatch implements Serializable {
  private static final Logger LOG = LoggerFactory.getLogger(RetentionWatch.class);

  /** Transactions' markers leave smaller gaps than this all the time. */
  private static final int USUAL_GAP = 32;

  private static final int PATIENCE_MILLIS = 10_000;

  private final HashMap<String, Object> properties;
  private final HashMap<Integer, Position> positions = new HashMap<>();
  private transient @Nullable Admin admin;

  private static final class Position implements Serializable {
    long next;
    boolean resumed;
  }

  RetentionWatch(Map<String, String> kafka) {
    properties = new HashMap<>(kafka);
  }

  /** Says where a partition will be read from. A negative offset is a marker, and none. */
  void resumeAt(int partition, long offset) {
    if (offset >= 0) {
      Position position = positions.computeIfAbsent(partition, unused -> new Position());
      position.next = offset;
      position.resumed = true;
    }
  }

  /** Takes a record's place, and gives a rejected record for any that were lost before it. */
  Optional<InputRecord> passed(SourcePosition origin) {
    Position position = positions.get(origin.partition());
    if (position == null) {
      resumeAt(origin.partition(), origin.position() + 1);
      return Optional.empty();
    }
    long expected = position.next;
    long gap = origin.position() - expected;
    boolean suspect = gap < 0 || gap > (position.resumed ? 0 : USUAL_GAP);
    position.next = origin.position() + 1;
    position.resumed = false;
    return suspect ? lossBefore(origin, expected) : Optional.empty();
  }

  private Optional<InputRecord> lossBefore(SourcePosition origin, long expected) {
    String reason;
    if (origin.position() < expected) {
      reason =
          "offset "
              + expected
              + " was next, but the partition has been cut short or made anew; reading goes on from "
              + origin.position();
    } else {
      long oldest = Math.min(origin.position(), oldestOffset(origin));
      if (oldest <= expected) {
        return Optional.empty();
      }
      reason =
          "offsets "
              + expected
              + " to "
              + (oldest - 1)
              + " were deleted before they were read; reading goes on from the oldest record";
    }
    LOG.warn("{}, partition {}: {}.", origin.name(), origin.partition(), reason);
    return Optional.of(
        new InputRecord.Rejected(
            "lost", reason, new SourcePosition(origin.name(), origin.partition(), expected), ""));
  }

  /** 0 if the broker doesn't answer, which the consumer outlasts. */
  private long oldestOffset(SourcePosition origin) {
    if (admin == null) {
      admin = Admin.create(properties);
    }
    TopicPartition partition = new TopicPartition(origin.name(), origin.partition());
    try {
      return admin
          .listOffsets(
              Map.of(partition, OffsetSpec.earliest()),
              new ListOffsetsOptions().timeoutMs(PATIENCE_MILLIS))
          .partitionResult(partition)
          .toCompletionStage()
          .toCompletableFuture()
          .join()
          .offset();
    } catch (CompletionException e) {
      LOG.warn(
          "{}, partition {}: offsets before {} were skipped, and the broker didn't say whether they held records: {}",
          origin.name(),
          origin.partition(),
          origin.position(),
          e.getMessage());
      return 0;
    }
  }

  void close() {
    if (admin != null) {
      admin.close(Duration.ZERO);
    }
  }
}
