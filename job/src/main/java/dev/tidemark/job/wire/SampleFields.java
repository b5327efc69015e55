package dev.tidemark.job.wire;

import dev.tidemark.models.series.MemberStatus;
import dev.tidemark.models.series.Sample;
import dev.tidemark.models.series.SeriesKey;
import dev.tidemark.models.series.SeriesMetadata;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** A sample's fields as text, from whatever format; an absent one is empty. All are judged here. */
public record SampleFields(
    String entity,
    String resource,
    String value,
    String capacity,
    String pool,
    Map<String, String> labels) {
  private static final double LEAST_CAPACITY = 1e-12;
  private static final int LONGEST_NAME = 512;
  private static final int MOST_LABELS = 16;
  private static final double LARGEST_VALUE = 1e18;
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d++)?");

  /** The sample that the fields describe, at a time. */
  public Sample at(long time) throws BadRecord {
    SeriesKey series =
        SeriesKey.entity(
            name("entity", required("entity", entity)),
            name("resource", required("resource", resource)));
    double number = number("value", required("value", value.strip()));
    double limit = capacity.isBlank() ? 0 : number("capacity", capacity.strip());
    if (limit < 0) {
      throw new BadRecord("bad-value", "capacity " + BadRecord.quote(capacity) + " is negative");
    }
    if (limit > 0 && limit < LEAST_CAPACITY) {
      throw new BadRecord(
          "bad-value", "capacity " + BadRecord.quote(capacity) + " is under the limit of 1e-12");
    }
    if (labels.size() > MOST_LABELS) {
      throw new BadRecord(
          "too-large", "there are " + labels.size() + " labels; the limit is " + MOST_LABELS);
    }
    for (Map.Entry<String, String> label : labels.entrySet()) {
      name("a label's name", label.getKey());
      name("a label", label.getValue());
    }
    // A machine that is switched off reports a capacity of 0, which says nothing of its size.
    SeriesMetadata metadata =
        new SeriesMetadata(
            limit == 0 ? Double.NaN : limit,
            pool.isBlank() ? null : name("pool", pool),
            labels.isEmpty() ? Map.of() : new TreeMap<>(labels),
            MemberStatus.UNKNOWN);
    return Sample.of(series, time, number, metadata);
  }

  public static String required(String field, String text) throws BadRecord {
    if (text.isBlank()) {
      throw new BadRecord("missing-field", field + " is missing or empty");
    }
    return text;
  }

  public static String name(String field, String text) throws BadRecord {
    if (text.length() > LONGEST_NAME) {
      throw new BadRecord(
          "too-large",
          field + " has " + text.length() + " characters; the limit is " + LONGEST_NAME);
    }
    if (text.indexOf('\uFFFD') >= 0) {
      throw new BadRecord("malformed", field + " " + BadRecord.quote(text) + " is not UTF-8 text");
    }
    return text;
  }

  public static double number(String field, String text) throws BadRecord {
    if (!NUMBER.matcher(text).matches()) {
      throw new BadRecord(
          "bad-value",
          field + " " + BadRecord.quote(text) + " is not a finite number, written like 1234.5");
    }
    double number = Double.parseDouble(text);
    if (Math.abs(number) > LARGEST_VALUE) {
      throw new BadRecord(
          "bad-value", field + " " + BadRecord.quote(text) + " is beyond the limit of 1e18");
    }
    // Adding zero turns -0 into 0.
    return number + 0.0;
  }
}
