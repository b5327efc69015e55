package dev.tidemark.job.calendar;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.job.settings.CalendarOptions;
import dev.tidemark.job.settings.UserError;
import dev.tidemark.job.wire.BadRecord;
import dev.tidemark.job.wire.JsonInput;
import dev.tidemark.job.wire.SampleFields;
import dev.tidemark.operators.records.InputRecord;
import dev.tidemark.operators.records.SourcePosition;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;

/**
 * The records of the calendar's topic: an entry with the keys that it has in the settings, or its
 * removal.
 */
public final class CalendarJson {
  private CalendarJson() {}

  /** Reads any bytes without throwing. */
  public static InputRecord read(byte[] bytes, SourcePosition origin) {
    try {
      JsonInput.checkSize(bytes, JsonInput.LARGEST_RECORD);
      JsonNode record = JsonInput.tree(bytes);
      // Left out, a match that is a list would mean every pool.
      if (record.valueStream().anyMatch(value -> value.isNull() || value.asText().isEmpty())) {
        throw new BadRecord(
            "bad-value",
            "each field of a calendar entry must be one text or number, and not empty");
      }
      Map<String, String> fields = JsonInput.flatten(record);
      String name = SampleFields.required("name", requireNonNullElse(fields.remove("name"), ""));
      boolean removes = "true".equals(fields.remove("remove"));
      fields.remove("timestamp");
      for (String field : fields.keySet()) {
        if (!CalendarOptions.fields().contains(field)) {
          throw new BadRecord(
              "bad-value", "a calendar entry has no field " + BadRecord.quote(field));
        }
      }
      CalendarOptions.checkName(name);
      return new InputRecord.CalendarChange(
          name, removes ? null : CalendarOptions.entry(name, fields), origin);
    } catch (BadRecord e) {
      return e.at(origin, bytes);
    } catch (UserError e) {
      return new BadRecord("bad-value", BadRecord.cut(requireNonNull(e.getMessage()), 300))
          .at(origin, bytes);
    }
  }

  /** Leaves out empty fields. */
  public static byte[] write(String name, Map<String, String> fields, Instant now) {
    ObjectNode json =
        JsonNodeFactory.instance.objectNode().put("timestamp", now.toString()).put("name", name);
    new TreeMap<>(fields)
        .forEach(
            (field, text) -> {
              if (!text.isEmpty()) {
                json.put(field, text);
              }
            });
    return json.toString().getBytes(UTF_8);
  }
}
