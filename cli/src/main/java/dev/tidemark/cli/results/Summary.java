package dev.tidemark.cli.results;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.cli.dashboard.Page;
import dev.tidemark.cli.terminal.Console;
import dev.tidemark.job.settings.UserError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;

/** What is printed at the end of a run, and saved as {@code summary.json}. */
public record Summary(List<Section> sections) {
  public void print(Console console) {
    sections.forEach(section -> section.print(console));
  }

  public ObjectNode json() {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    sections.forEach(section -> section.addTo(json));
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
