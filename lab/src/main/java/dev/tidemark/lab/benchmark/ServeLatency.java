package dev.tidemark.lab.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.cli.server.LiveState;
import dev.tidemark.cli.server.Server;
import dev.tidemark.cli.terminal.BackgroundTask;
import dev.tidemark.cli.terminal.CommandFailure;
import dev.tidemark.job.records.ForecastRecord;
import dev.tidemark.job.settings.Options;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.operators.records.OutputRecord;
import dev.tidemark.operators.records.OutputTopic;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.flink.util.IOUtils;

/**
 * How long an autoscaler waits for a decision while serve is scraped without pause, and some
 * clients stall.
 */
public final class ServeLatency {
  private static final int POOLS = 5000;
  private static final int SCRAPERS = 4;
  private static final int STALLED = 8;
  private static final int REQUESTS = 1000;

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final AtomicLong scrapes = new AtomicLong();
  private final AtomicLong scrapeBytes = new AtomicLong();

  public void measure(Settings settings, ObjectNode figures) throws Exception {
    List<AutoCloseable> load = new ArrayList<>();
    try (Server server =
        new Server(
            fleet(settings), new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), "")) {
      URI address = URI.create(server.address());
      double[] quiet = millis(address);
      for (int i = 0; i < STALLED; i++) {
        Socket socket = new Socket(address.getHost(), address.getPort());
        load.add(socket);
        socket.getOutputStream().write("GET /metrics HTTP/1.1\r\n".getBytes(UTF_8));
      }
      IntStream.range(0, SCRAPERS)
          .forEach(i -> load.add(new BackgroundTask("scrape", () -> scrapeForEver(address))));
      double[] loaded = millis(address);
      figures
          .put("pools", POOLS)
          .put("scrapes", scrapes.get())
          .put("scrapeBytes", scrapeBytes.get())
          .put("quietMedianMillis", quiet[REQUESTS / 2])
          .put("medianMillis", loaded[REQUESTS / 2])
          .put("p99Millis", loaded[REQUESTS * 99 / 100])
          .put("slowestMillis", loaded[REQUESTS - 1]);
    } finally {
      IOUtils.closeAll(load);
    }
  }

  private static LiveState fleet(Settings settings) {
    LiveState state = new LiveState(settings);
    Instant now = Instant.now();
    for (int pool = 0; pool < POOLS; pool++) {
      ObjectNode record =
          JsonNodeFactory.instance
              .objectNode()
              .put("pool", "namespace/workload-" + pool)
              .put("time", now.toString());
      accept(
          state,
          OutputTopic.DECISIONS,
          record
              .deepCopy()
              .put("validUntil", now.plusSeconds(3600).toString())
              .put("units", 7)
              .put("load", 5.5));
      for (Duration horizon : settings.horizons()) {
        ObjectNode point =
            record.withArrayProperty("forecast").addObject().put("horizon", horizon.toString());
        settings
            .get(Options.QUANTILES)
            .forEach(level -> point.put(ForecastRecord.field(level), 1.234 + level));
      }
      List.of("cpu", "memory")
          .forEach(
              resource -> accept(state, OutputTopic.FORECASTS, record.put("resource", resource)));
    }
    state.markReady();
    return state;
  }

  private static void accept(LiveState state, OutputTopic output, ObjectNode record) {
    state.accept(new OutputRecord(output, "", record.toString().getBytes(UTF_8)));
  }

  private void scrapeForEver(URI address) throws IOException, InterruptedException {
    while (true) {
      try (InputStream body =
          client
              .send(
                  HttpRequest.newBuilder(address.resolve("/metrics")).build(),
                  HttpResponse.BodyHandlers.ofInputStream())
              .body()) {
        scrapeBytes.set(body.transferTo(OutputStream.nullOutputStream()));
      }
      scrapes.incrementAndGet();
    }
  }

  /** Sorted. */
  private double[] millis(URI address) throws IOException, InterruptedException {
    HttpClient autoscaler = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    double[] millis = new double[REQUESTS];
    for (int i = 0; i < REQUESTS; i++) {
      long began = System.nanoTime();
      int status =
          autoscaler
              .send(
                  HttpRequest.newBuilder(address.resolve("/api/pools/namespace/workload-" + i))
                      .build(),
                  HttpResponse.BodyHandlers.discarding())
              .statusCode();
      millis[i] = (System.nanoTime() - began) / 1e6;
      if (status != 200) {
        throw new CommandFailure("serve answered " + status + ".");
      }
      Thread.sleep(5);
    }
    Arrays.sort(millis);
    return millis;
  }
}
