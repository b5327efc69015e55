package dev.tidemark.cli.server.page;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.job.records.AnomalyRecord;
import dev.tidemark.job.settings.UserError;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;

/**
 * One HTML file that holds its styles, its scripts and its data, and may fetch from nowhere but its
 * own server.
 */
public final class Page {
  private static final String CHARTS = "/META-INF/resources/webjars/uplot/1.6.30/dist/uPlot";
  private static final String PREACT = "/META-INF/resources/webjars/preact/10.27.2/";
  private static final Map<String, String> LIBRARIES =
      Map.of(
          "uplot",
          CHARTS + ".esm.js",
          "preact",
          PREACT + "dist/preact.module.js",
          "preact/hooks",
          PREACT + "hooks/dist/hooks.module.js");
  private static final Pattern OWN_IMPORT = Pattern.compile("from \"\\./(\\w+\\.js)\"");

  private Page() {}

  /** The start of any page's data. */
  public static ObjectNode data(ZoneId zone) {
    ZoneId plain = zone.normalized();
    return JsonNodeFactory.instance
        .objectNode()
        .put("zone", plain.equals(ZoneOffset.UTC) ? "UTC" : plain.getId());
  }

  public static String of(JsonNode data) {
    // In JSON a < can only be in a string, where its escape means the same and can't end the
    // script.
    return """
        <!doctype html>
        <html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; img-src data:; connect-src 'self'">
        <title>Tidemark</title><link rel="icon" href="data:,"><style>%s</style>
        <script type="importmap">%s</script></head>
        <body><noscript>This page needs JavaScript.</noscript>
        <script id="data" type="application/json">%s</script>
        <script type="module">import "main.js";</script></body></html>
        """
        .formatted(
            resource(CHARTS + ".min.css") + resource("style.css"),
            importMap(),
            data.toString().replace("<", "\\u003c"));
  }

  /** The browser finds every module in here, so no bundler is needed. */
  private static JsonNode importMap() {
    ObjectNode map = JsonNodeFactory.instance.objectNode();
    ObjectNode imports = map.putObject("imports");
    new TreeMap<>(LIBRARIES).forEach((name, path) -> imports.put(name, dataUrl(resource(path))));
    addWithImports("main.js", imports);
    return map;
  }

  private static void addWithImports(String module, ObjectNode imports) {
    if (!imports.has(module)) {
      String source = resource(module);
      // A module in a data URL has no folder that a name could be relative to.
      imports.put(module, dataUrl(OWN_IMPORT.matcher(source).replaceAll("from \"$1\"")));
      OWN_IMPORT
          .matcher(source)
          .results()
          .forEach(found -> addWithImports(found.group(1), imports));
    }
  }

  private static String dataUrl(String source) {
    return "data:text/javascript;base64,"
        + Base64.getEncoder().encodeToString(source.getBytes(UTF_8));
  }

  public static void save(JsonNode data, Path file) {
    try {
      Files.write(file, of(data).getBytes(UTF_8));
    } catch (IOException e) {
      throw UserError.of(file, e);
    }
  }

  private static String resource(String name) {
    return Uncheck.get(
        () -> IOUtils.toString(requireNonNull(Page.class.getResource(name), name), UTF_8));
  }

  /** The fragment of the address at which the page shows an episode's series at its time. */
  public static String chartOf(AnomalyRecord episode) {
    return "#series/"
        + URLEncoder.encode(SeriesCharts.nameOf(episode), UTF_8).replace("+", "%20")
        + "?at="
        + episode.time();
  }
}
