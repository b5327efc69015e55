package dev.tidemark.lab.benchmark;

import dev.tidemark.cli.kafka.TopicAdmin;
import dev.tidemark.cli.local.LocalKafka;
import dev.tidemark.job.settings.Options;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.models.series.Measurement;
import dev.tidemark.models.series.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.commons.io.FileUtils;

/**
 * A broker with the job's topics, and a savepoint in which so many series have four weeks of
 * history.
 */
public final class SeededFleet implements AutoCloseable {
  private final LocalKafka kafka =
      new LocalKafka(Map.of("transaction.max.timeout.ms", String.valueOf(Integer.MAX_VALUE)));
  private final Path folder = Files.createTempDirectory("tidemark-benchmark");
  private final StateFixtures templates;
  final Settings settings;
  final int series;
  final Path savepoint;

  public SeededFleet(StateFixtures templates, int series, Settings given) throws Exception {
    this.templates = templates;
    this.series = series;
    settings = given.withKafka(kafka.address());
    try (TopicAdmin topics = new TopicAdmin(settings)) {
      TopicAdmin.outputs(settings).forEach(output -> topics.create(output, 1));
    }
    savepoint = SavepointSeeder.savepoint(templates, series, settings, folder);
  }

  public static Settings checkpointedOnDemand(Settings settings) {
    return settings
        .withDefault("flink.execution.checkpointing.interval", "1h")
        .withDefault("flink.execution.checkpointing.min-pause", "1h");
  }

  /** Makes an input topic, and returns the settings that read it. */
  Settings withInput(String topic) {
    try (TopicAdmin topics = new TopicAdmin(settings)) {
      topics.create(topic, settings.get(Options.PARALLELISM));
    }
    return settings.with(Options.INPUT_TOPIC.of(settings.inputs().get(0)).key(), topic);
  }

  /** The steps that follow the history, each as the points of the series by their numbers. */
  List<IntFunction<Measurement>> nextSteps(int steps) {
    long start = templates.warmed.time;
    List<IntFunction<Measurement>> next = new ArrayList<>();
    for (int step = 0; step < steps; step++) {
      List<Sample> samples = templates.warmed.next();
      next.add(number -> samples.get(number % StateFixtures.SERIES).measurement());
    }
    templates.warmed.time = start;
    return next;
  }

  @Override
  public void close() throws IOException {
    kafka.close();
    FileUtils.deleteDirectory(folder.toFile());
  }
}
