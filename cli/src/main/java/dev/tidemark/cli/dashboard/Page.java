package dev.tidemark.cli.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.cli.records.AnomalyRecord;
import dev.tidemark.job.settings.UserError;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.commons.io.IOUtils;

/**
 * One HTML file that holds its styles, its scripts and its data, and may fetch from nowhere but its
 * own server.
 */
public final class Page {
  private static final String CHARTS = "/META-INF/resources/webjars/uplot/1.6.30/dist/uPlot";
  private static final List<String> SCRIPTS =
      List.of(
          CHARTS + ".iife.min.js",
          "parts.js",
          "capacity.js",
          "insight.js",
          "studies.js",
          "main.js");

  private Page() {}

  public static String of(JsonNode data) {
    // In JSON a < can only be in a string, where its escape means the same and can't end the
    // script.
    return """
        <!doctype html>
        <html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; connect-src 'self'">
        <title>Tidemark</title><link rel="icon" href="data:,"><style>%s</style></head>
        <body><main><noscript>This page needs JavaScript.</noscript></main>
        <script id="data" type="application/json">%s</script>
        <script>%s</script></body></html>
        """
        .formatted(
            resource(CHARTS + ".min.css") + resource("style.css"),
            data.toString().replace("<", "\\u003c"),
            SCRIPTS.stream().map(Page::resource).collect(Collectors.joining("\n")));
  }

  public static void save(JsonNode data, Path file) {
    try {
      Files.write(file, of(data).getBytes(UTF_8));
    } catch (IOException e) {
      throw UserError.of(file, e);
    }
  }

  private static String resource(String name) {
    try {
      return IOUtils.toString(requireNonNull(Page.class.getResource(name), name), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The fragment of the address at which the page shows an episode's series. */
  public static String chartOf(AnomalyRecord episode) {
    return "#series/"
        + URLEncoder.encode(episode.subject() + " · " + episode.resource(), UTF_8)
            .replace("+", "%20");
  }
}
