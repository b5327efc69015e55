package dev.tidemark.cli.records;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.tidemark.operators.outlet.Outgoing;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Reads output records. Absent text and lists are empty, and unknown fields are skipped. */
public final class Records {
  private static final ObjectMapper JSON =
      JsonMapper.builder()
          .addModule(new JavaTimeModule())
          .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
          .withConfigOverride(
              Instant.class, type -> type.setSetterInfo(JsonSetter.Value.forValueNulls(Nulls.FAIL)))
          .withConfigOverride(
              Duration.class,
              type -> type.setSetterInfo(JsonSetter.Value.forValueNulls(Nulls.FAIL)))
          .withConfigOverride(
              String.class,
              type -> type.setSetterInfo(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY)))
          .withConfigOverride(
              List.class,
              type -> type.setSetterInfo(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY)))
          .build();

  private Records() {}

  /**
   * Reads the fields of a type.
   *
   * @throws IllegalArgumentException if the record isn't of this type
   */
  public static <T> T read(Outgoing record, Class<T> type) {
    try {
      T value = JSON.readValue(record.json(), type);
      if (value == null) {
        throw new IllegalArgumentException("The record is null.");
      }
      return value;
    } catch (IOException e) {
      throw new IllegalArgumentException(e);
    }
  }

  /** Empty if the record isn't of this type. */
  public static <T> Optional<T> tryRead(Outgoing record, Class<T> type) {
    try {
      return Optional.of(read(record, type));
    } catch (IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  /** A record's own fields, for a page. Times are in ISO-8601. */
  public static JsonNode tree(Object record) {
    return JSON.valueToTree(record);
  }

  /** The whole record, for passing on unchanged. */
  public static ObjectNode json(Outgoing record) {
    return read(record, ObjectNode.class);
  }
}
