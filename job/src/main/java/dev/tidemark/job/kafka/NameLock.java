package dev.tidemark.job.kafka;

import dev.tidemark.job.settings.UserError;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a second job from taking a running one's name, and with it its transactions. A job holds
 * its name as the only member of a consumer group, which it leaves when it stops or dies.
 */
final class NameLock implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(NameLock.class);
  private static final Duration SESSION = Duration.ofSeconds(10);
  private static final Duration POLL = Duration.ofMillis(100);

  /** Enough for a killed job's session to end, and for a rebalance. */
  private static final Duration PATIENCE = SESSION.multipliedBy(2);

  private final KafkaConsumer<byte[], byte[]> member;
  private final Thread thread;

  /** Joins the name's group, until it is closed. */
  NameLock(Map<String, String> kafka, String name, String job) {
    Map<String, Object> properties = new HashMap<>(kafka);
    properties.put(ConsumerConfig.GROUP_ID_CONFIG, groupOf(name));
    properties.put(ConsumerConfig.CLIENT_ID_CONFIG, job);
    properties.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
    properties.put(ConsumerConfig.GROUP_PROTOCOL_CONFIG, "classic");
    properties.put(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, (int) SESSION.toMillis());
    properties.put(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG, 1000);
    properties.remove(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG);
    member =
        new KafkaConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    thread = new Thread(this::hold, "Name lock");
    thread.setDaemon(true);
    thread.start();
  }

  private static String groupOf(String name) {
    return name + ".running";
  }

  private void hold() {
    try (member) {
      member.subscribe(Pattern.compile("(?!)"));
      while (true) {
        member.poll(POLL);
      }
    } catch (WakeupException e) {
      LOG.debug("The name is free again.");
    } catch (KafkaException e) {
      LOG.warn("A second job with this one's name won't be refused: {}", e.getMessage());
    }
  }

  /**
   * Waits until no other job holds a name.
   *
   * @throws UserError if one still does
   */
  static void awaitFree(Map<String, String> kafka, String name, String job)
      throws InterruptedException {
    long began = System.nanoTime();
    try (Admin admin = Admin.create(new HashMap<>(kafka))) {
      for (Optional<MemberDescription> other = otherHolder(admin, name, job);
          other.isPresent();
          other = otherHolder(admin, name, job)) {
        if (System.nanoTime() - began > PATIENCE.toNanos()) {
          throw new UserError(
              "Another job named "
                  + name
                  + " is running on this Kafka cluster: "
                  + other.get().clientId()
                  + ", from "
                  + other.get().host().replace("/", "")
                  + ". Stop it, or give this one its own name.");
        }
        Thread.sleep(POLL.toMillis());
      }
    }
  }

  private static Optional<MemberDescription> otherHolder(Admin admin, String name, String job)
      throws InterruptedException {
    try {
      return admin.describeConsumerGroups(List.of(groupOf(name))).all().get().values().stream()
          .flatMap(group -> group.members().stream())
          .filter(holder -> !holder.clientId().equals(job))
          .findFirst();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof GroupIdNotFoundException
          || e.getCause() instanceof AuthorizationException) {
        return Optional.empty();
      }
      throw new KafkaException(
          "Couldn't ask whether another job has this one's name", e.getCause());
    }
  }

  @Override
  public void close() {
    member.wakeup();
    try {
      thread.join(SESSION.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
