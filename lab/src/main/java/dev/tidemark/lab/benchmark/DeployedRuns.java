package dev.tidemark.lab.benchmark;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.cli.terminal.CommandFailure;
import dev.tidemark.cli.terminal.Console;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The live pair, and then a large fleet in one heap after another until it keeps its speed. */
public record DeployedRuns(int series, List<String> settings, Console console) {
  /** About what a TaskManager of deploy/ has. */
  private static final long LIVE_HEAP = 2L << 30;

  private static final int LARGE_FLEET_FACTOR = 20;
  private static final int LARGE_FLEET_STEPS = 6;

  /** A large fleet has slowed if a series costs over this many times as much as in a small one. */
  private static final double SLOWED = 1.2;

  private static final List<Long> HEAPS_PER_SERIES = List.of(30_000L, 45_000L, 60_000L);

  public void measure(int steps, ObjectNode figures) throws IOException, InterruptedException {
    console.note("Running live...");
    figures.setAll(
        run(Math.max(LIVE_HEAP, 100_000L * series), "--live", series, steps)
            .orElseThrow(() -> new CommandFailure("The live run failed.")));
    int many = LARGE_FLEET_FACTOR * series;
    for (long perSeries : HEAPS_PER_SERIES) {
      long heap = Math.max(LIVE_HEAP / 2, perSeries * many);
      console.note(
          String.format(Locale.ROOT, "Running %,d series live in %,d MB...", many, heap >> 20));
      Optional<JsonNode> large =
          run(heap, "--live-alone", many, LARGE_FLEET_STEPS).map(all -> all.get("live"));
      if (large.isEmpty()) {
        console.note("That run failed.");
        continue;
      }
      double cost = rateOf(figures.get("live")) / rateOf(large.get());
      if (cost <= SLOWED) {
        figures.put("heapBytesPerSeries", heap / many).set("largeFleet", large.get());
        return;
      }
      console.note(
          String.format(
              Locale.ROOT, "A series took %.2f times as long as in the small fleet.", cost));
    }
    console.warn("The large fleet kept its speed in no heap, so heapBytesPerSeries is unknown.");
  }

  private static double rateOf(JsonNode run) {
    return run.get("samplesPerSecond").asDouble();
  }

  private Optional<ObjectNode> run(long heap, String mode, int count, int steps)
      throws IOException, InterruptedException {
    return DeployedJvm.benchmark(
        heap,
        Stream.concat(Stream.of(mode, "--series=" + count, "--steps=" + steps), settings.stream())
            .toList());
  }
}
