package dev.tidemark.cli.backtest.results;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.cli.server.page.Page;
import dev.tidemark.cli.terminal.Console;
import dev.tidemark.job.settings.UserError;
import dev.tidemark.job.wire.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What is printed at the end of a run, and saved as {@code summary.json}. */
public record Summary(List<SummarySection> sections) {
  public void print(Console console) {
    sections.forEach(section -> section.print(console));
  }

  public ObjectNode json() {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    sections.forEach(section -> section.addTo(json));
    return rounded(json);
  }

  /** Gives every double six significant digits, and makes it null where there is none. */
  public static ObjectNode rounded(ObjectNode json) {
    for (Map.Entry<String, JsonNode> field : json.properties()) {
      JsonNode value = field.getValue();
      if (value.isDouble()) {
        field.setValue(
            Double.isFinite(value.asDouble())
                ? json.numberNode(Json.round(value.asDouble()))
                : json.nullNode());
      }
      (value.isArray() ? value.valueStream() : Stream.of(value))
          .filter(JsonNode::isObject)
          .forEach(inner -> rounded((ObjectNode) inner));
    }
    return json;
  }

  /** Saves it in a folder, as JSON. */
  public void save(Path folder, String name) {
    try {
      Files.createDirectories(folder);
      Files.writeString(folder.resolve(name + ".json"), json().toPrettyString() + "\n");
    } catch (IOException e) {
      throw UserError.of(folder, e);
    }
  }

  /** Saves it as JSON, and as the page of that name with its plots. */
  public void saveWithPlots(Path folder, String name, ZoneId zone) {
    save(folder, name);
    Page.save(
        Page.data(zone).put("page", name).set("summary", json()), folder.resolve(name + ".html"));
  }
}
