package dev.tidemark.cli.server;

import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.OutputStream;
import java.util.Map;
import org.apache.commons.io.function.IOConsumer;

/** An HTTP reply, whose body is made as it is sent. */
record Reply(int status, String type, IOConsumer<OutputStream> body) {
  private static final ObjectMapper MAPPER =
      JsonMapper.builder().disable(StreamWriteFeature.AUTO_CLOSE_TARGET).build();
  private static final String JSON = "application/json";

  static Reply of(byte[] json) {
    return new Reply(200, JSON, out -> out.write(json));
  }

  static Reply of(JsonNode json) {
    return new Reply(200, JSON, out -> MAPPER.writeValue(out, json));
  }

  static Reply error(int status, String why) {
    return new Reply(status, JSON, out -> MAPPER.writeValue(out, Map.of("error", why)));
  }
}
