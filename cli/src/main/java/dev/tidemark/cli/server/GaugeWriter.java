package dev.tidemark.cli.server;

import java.io.IOException;
import java.io.Writer;

/**
 * Streams gauges in Prometheus' text format. Its client library holds a whole scrape in memory,
 * which for thousands of pools is more than the heap.
 */
final class GaugeWriter {
  static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

  private final Writer out;
  private String name = "";

  GaugeWriter(Writer out) {
    this.out = out;
  }

  /** Begins the gauge that the next samples belong to. */
  GaugeWriter gauge(String suffix, String help) throws IOException {
    name = "tidemark_" + suffix;
    out.write("# HELP " + name + " " + help + "\n# TYPE " + name + " gauge\n");
    return this;
  }

  /** Writes a sample, unless it is NaN. Labels are names and values in turn. */
  void sample(double value, String... labels) throws IOException {
    if (Double.isNaN(value)) {
      return;
    }
    StringBuilder line = new StringBuilder(name);
    for (int at = 0; at < labels.length; at += 2) {
      line.append(at == 0 ? '{' : ',')
          .append(labels[at])
          .append("=\"")
          .append(labels[at + 1].replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n"))
          .append('"');
    }
    out.append(line.append(labels.length == 0 ? " " : "} ").append(value).append('\n'));
  }
}
