package dev.tidemark.cli.inputs.files;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import dev.tidemark.cli.inputs.csv.TextFiles;
import dev.tidemark.job.settings.UserError;
import dev.tidemark.operators.records.SourcePosition;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** Files that are JSON as a whole. */
final class JsonFiles {
  private static final ObjectMapper JSON =
      new ObjectMapper()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .configure(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES, false);

  private JsonFiles() {}

  /** The file's one value. */
  static JsonNode tree(Path file) {
    List<JsonNode> values = new ArrayList<>();
    values(file, (value, origin) -> values.add(value));
    if (values.size() != 1) {
      throw new UserError(file + ": expected one JSON value, but found " + values.size() + ".");
    }
    return values.get(0);
  }

  /**
   * Passes on each of the file's values, or each item of a list, with the line that it starts on.
   */
  static void values(Path file, BiConsumer<JsonNode, SourcePosition> out) {
    TextFiles.read(
        file,
        text -> {
          try (MappingIterator<JsonNode> values = JSON.readerFor(JsonNode.class).readValues(text)) {
            while (values.hasNextValue()) {
              SourcePosition origin =
                  SourcePosition.line(
                      file.toString(), values.getParser().currentTokenLocation().getLineNr());
              out.accept(values.nextValue(), origin);
            }
            return true;
          } catch (JsonProcessingException e) {
            throw new UserError(
                file
                    + (e.getLocation() == null ? "" : ", line " + e.getLocation().getLineNr())
                    + ": not valid JSON, or nested too deep.");
          }
        });
  }
}
