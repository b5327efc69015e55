package dev.tidemark.job.wire;

import dev.tidemark.models.series.DisplayFormat;
import dev.tidemark.models.spot.allocation.AllocatorInput;
import dev.tidemark.models.spot.batch.BatchJob;
import dev.tidemark.operators.records.InputRecord;
import dev.tidemark.operators.records.SourcePosition;
import java.time.ZoneId;
import java.util.Set;

/** Jobs and market updates, as JSON. */
public final class BatchJson {
  private static final Set<String> JOB = Set.of("timestamp", "cpu", "memory", "duration", "count");
  private static final Set<String> QUOTE =
      Set.of("timestamp", "type", "spotPrice", "available", "interruptionRate", "class", "queued");
  private static final double LONGEST_SECONDS = 366 * 86_400;

  private BatchJson() {}

  /** Reads any bytes without throwing. */
  public static InputRecord readJob(byte[] bytes, SourcePosition origin, ZoneId zone, long now) {
    try {
      JsonInput.checkSize(bytes, JsonInput.LARGEST_RECORD);
      FlatJson json = new FlatJson(bytes, JOB);
      return new InputRecord.Submitted(
          job(
              json.time(zone, now),
              json.get("cpu"),
              json.get("memory"),
              json.get("duration"),
              json.get("count")),
          origin);
    } catch (BadRecord e) {
      return e.at(origin, bytes);
    }
  }

  /** A job from its fields as text, from whatever format; an absent one is empty. */
  public static BatchJob job(long time, String cpu, String memory, String duration, String count)
      throws BadRecord {
    double tasks = count.isBlank() ? 1 : within("count", count, 1, 1e7);
    if (tasks != Math.rint(tasks)) {
      throw new BadRecord(
          "bad-value", "count " + BadRecord.quote(count) + " is not a whole number");
    }
    return new BatchJob(
        time,
        within("cpu", SampleFields.required("cpu", cpu), 1e-6, 1e6),
        within("memory", SampleFields.required("memory", memory), 1e-6, 1e6),
        within("duration", duration, 0, LONGEST_SECONDS),
        (int) tasks);
  }

  /** Reads any bytes without throwing. */
  public static InputRecord readQuote(byte[] bytes, SourcePosition origin, ZoneId zone, long now) {
    try {
      JsonInput.checkSize(bytes, JsonInput.LARGEST_RECORD);
      FlatJson json = new FlatJson(bytes, QUOTE);
      long time = json.time(zone, now);
      if (!json.get("class").isEmpty()) {
        return new InputRecord.Quoted(
            new AllocatorInput.Queue(
                time,
                SampleFields.name("class", json.get("class")),
                (long)
                    within("queued", SampleFields.required("queued", json.get("queued")), 0, 1e9)),
            origin);
      }
      SampleFields.required(
          "spotPrice, available or interruptionRate",
          json.get("spotPrice") + json.get("available") + json.get("interruptionRate"));
      return new InputRecord.Quoted(
          new AllocatorInput.Terms(
              time,
              SampleFields.name("type", SampleFields.required("type", json.get("type"))),
              within("spotPrice", json.get("spotPrice"), 0, 1e9),
              within("available", json.get("available"), 0, 1e9),
              within("interruptionRate", json.get("interruptionRate"), 0, 1)),
          origin);
    } catch (BadRecord e) {
      return e.at(origin, bytes);
    }
  }

  /** A number in a range, or NaN for an empty field. */
  public static double within(String field, String text, double least, double most)
      throws BadRecord {
    double number = text.isBlank() ? Double.NaN : SampleFields.number(field, text.strip());
    if (number < least || number > most) {
      throw new BadRecord(
          "bad-value",
          field
              + " "
              + BadRecord.quote(text)
              + " is not between "
              + DisplayFormat.number(least)
              + " and "
              + DisplayFormat.number(most));
    }
    return number;
  }

  public static byte[] write(BatchJob job) {
    return Json.object(
        json -> {
          Json.time(json, "timestamp", job.time());
          json.writeNumberField("cpu", job.cpu());
          json.writeNumberField("memory", job.memory());
          if (!Double.isNaN(job.duration())) {
            json.writeNumberField("duration", job.duration());
          }
          json.writeNumberField("count", job.count());
        });
  }

  public static byte[] write(AllocatorInput.Terms terms) {
    return Json.object(
        json -> {
          Json.time(json, "timestamp", terms.time());
          json.writeStringField("type", terms.type());
          Json.numberIfKnown(json, "spotPrice", terms.price());
          Json.numberIfKnown(json, "available", terms.available());
          Json.numberIfKnown(json, "interruptionRate", terms.interruptionRate());
        });
  }
}
