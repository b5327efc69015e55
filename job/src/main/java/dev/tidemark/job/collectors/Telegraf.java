package dev.tidemark.job.collectors;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.job.wire.BadRecord;
import dev.tidemark.job.wire.JsonInput;
import dev.tidemark.job.wire.SampleFields;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Telegraf's line protocol and JSON. A metric is named by its measurement and field, as in {@code
 * cpu.usage_idle}.
 */
final class Telegraf {
  private Telegraf() {}

  static void read(byte[] record, Consumer<Metric> out, Consumer<BadRecord> refuse)
      throws BadRecord {
    if (record[0] == '{') {
      JsonNode root = JsonInput.tree(record);
      for (JsonNode metric : root.has("metrics") ? root.path("metrics") : List.of(root)) {
        json(metric, out);
      }
      return;
    }
    for (String line :
        new String(record, UTF_8)
            .lines()
            .map(String::strip)
            .filter(text -> !text.isEmpty() && !text.startsWith("#"))
            .toList()) {
      try {
        line(line, out);
      } catch (BadRecord e) {
        refuse.accept(e);
      }
    }
  }

  private static void json(JsonNode metric, Consumer<Metric> out) throws BadRecord {
    if (!metric.path("fields").isObject()) {
      throw new BadRecord(
          "malformed", "expected Telegraf's JSON, with name, tags, fields and timestamp");
    }
    String measurement = SampleFields.name("the measurement", metric.path("name").asText());
    Map<String, String> tags = JsonInput.flatten(metric.path("tags"));
    JsonInput.flatten(metric.path("fields"))
        .forEach(
            (field, value) ->
                out.accept(
                    new Metric(
                        measurement + "." + field,
                        tags,
                        metric.path("timestamp").asText(""),
                        value,
                        false)));
  }

  private static void line(String line, Consumer<Metric> out) throws BadRecord {
    int space = next(line, 0, ' ', false);
    List<String> head = split(line.substring(0, space), ',', false);
    List<String> rest =
        space == line.length() ? List.of() : split(line.substring(space + 1), ' ', true);
    if (rest.isEmpty() || rest.size() > 2) {
      throw new BadRecord(
          "malformed",
          "expected line protocol, as in 'cpu,host=a usage_idle=97 1772442000', not "
              + BadRecord.quote(line));
    }
    String measurement = SampleFields.name("the measurement", unescape(head.get(0)));
    Map<String, String> tags = pairs(head.subList(1, head.size()));
    pairs(split(rest.get(0), ',', true))
        .forEach(
            (field, value) ->
                out.accept(
                    new Metric(
                        measurement + "." + field,
                        tags,
                        rest.size() == 2 ? rest.get(1) : "",
                        value.endsWith("i") || value.endsWith("u")
                            ? value.substring(0, value.length() - 1)
                            : value,
                        false)));
  }

  private static Map<String, String> pairs(List<String> texts) throws BadRecord {
    Map<String, String> pairs = new LinkedHashMap<>();
    for (String text : texts) {
      int equals = next(text, 0, '=', false);
      if (equals == 0 || equals == text.length()) {
        throw new BadRecord(
            "malformed", "expected key=value in line protocol, not " + BadRecord.quote(text));
      }
      pairs.put(unescape(text.substring(0, equals)), unescape(text.substring(equals + 1)));
    }
    return pairs;
  }

  private static List<String> split(String text, char separator, boolean quotes) {
    List<String> pieces = new ArrayList<>();
    for (int from = 0; from <= text.length(); ) {
      int to = next(text, from, separator, quotes);
      pieces.add(text.substring(from, to));
      from = to + 1;
    }
    return pieces;
  }

  /**
   * Where a character next stands that is neither escaped nor, among fields, in a string; else the
   * end.
   */
  private static int next(String text, int from, char wanted, boolean quotes) {
    boolean quoted = false;
    for (int at = from; at < text.length(); at += text.charAt(at) == '\\' ? 2 : 1) {
      if (text.charAt(at) == wanted && !quoted) {
        return at;
      }
      quoted ^= quotes && text.charAt(at) == '"';
    }
    return text.length();
  }

  private static String unescape(String text) {
    return text.indexOf('\\') < 0 ? text : text.replaceAll("\\\\([ ,=])", "$1");
  }
}
