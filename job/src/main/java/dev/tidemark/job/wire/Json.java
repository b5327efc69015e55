package dev.tidemark.job.wire;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.util.Map;
import java.util.stream.DoubleStream;

/** What all of the job's JSON records have in common. */
public final class Json {
  private static final JsonFactory FACTORY =
      JsonFactory.builder().enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER).build();
  private static final int DIGITS = 6;

  /** Every power of ten that a double holds exactly. */
  private static final double[] POWERS =
      DoubleStream.iterate(1, power -> 10 * power).limit(23).toArray();

  private Json() {}

  interface Fields {
    void write(JsonGenerator json) throws IOException;
  }

  static byte[] object(Fields fields) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(1024);
    try (JsonGenerator json = FACTORY.createGenerator(bytes)) {
      json.writeStartObject();
      fields.write(json);
      json.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  static void time(JsonGenerator json, String name, long time) throws IOException {
    json.writeStringField(name, Instant.ofEpochMilli(time).toString());
  }

  static void labels(JsonGenerator json, Map<String, String> labels) throws IOException {
    if (!labels.isEmpty()) {
      json.writeObjectFieldStart("labels");
      for (Map.Entry<String, String> label : labels.entrySet()) {
        json.writeStringField(label.getKey(), label.getValue());
      }
      json.writeEndObject();
    }
  }

  /**
   * Writes the text that {@link Double#toString} gives the rounded value. A forecast has dozens of
   * numbers, and finding a double's shortest digits would cost a tenth of the whole job, so the six
   * are written as they are.
   */
  public static void number(JsonGenerator json, double value) throws IOException {
    double size = Math.abs(value);
    if (!(size >= 1e-3 && size < 999_999)) {
      json.writeNumber(round(value));
      return;
    }
    int decimals = 0;
    while (size * POWERS[decimals] < POWERS[DIGITS - 1]) {
      decimals++;
    }
    int digits = (int) Math.rint(size * POWERS[decimals]);
    if (decimals == 0) {
      digits *= 10;
      decimals = 1;
    }
    for (; decimals > 1 && digits % 10 == 0; decimals--) {
      digits /= 10;
    }
    char[] text = new char[2 * DIGITS];
    int start = text.length;
    for (; decimals >= 0 || digits > 0; digits /= 10) {
      text[--start] = (char) ('0' + digits % 10);
      if (--decimals == 0) {
        text[--start] = '.';
      }
    }
    if (value < 0) {
      text[--start] = '-';
    }
    json.writeNumber(text, start, text.length - start);
  }

  static void numberIfKnown(JsonGenerator json, String name, double value) throws IOException {
    if (Double.isFinite(value)) {
      json.writeFieldName(name);
      number(json, value);
    }
  }

  /** The value to six significant digits. */
  public static double round(double value) {
    if (value == 0) {
      return 0;
    }
    int decimals = DIGITS - 1 - (int) Math.floor(Math.log10(Math.abs(value)));
    if (Math.abs(decimals) >= POWERS.length) {
      return new BigDecimal(value).round(new MathContext(DIGITS)).doubleValue();
    }
    double power = POWERS[Math.abs(decimals)];
    return decimals >= 0 ? Math.rint(value * power) / power : Math.rint(value / power) * power;
  }
}
