package dev.tidemark.models.explain;

import dev.tidemark.models.series.CalendarContext;
import dev.tidemark.models.storage.Codecs;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/**
 * A rule bank: all the fuzzy rules of one context.
 *
 * @param time the last step that they rest on
 * @param influence by input, from 1 down
 */
public record RuleBank(
    String resource,
    CalendarContext context,
    long time,
    Map<String, Double> influence,
    List<Rule> rules) {
  /** The key of a context in state and in Kafka. It can never change. */
  public static String id(String resource, CalendarContext context) {
    return resource + "/" + context.month().getValue() + "/" + context.weekday().name();
  }

  public void write(DataOutput out) throws IOException {
    out.writeUTF(resource);
    context.write(out);
    out.writeLong(time);
    Codecs.writeMap(out, influence, (score, to) -> to.writeDouble(score));
    Codecs.write(out, rules, Rule::write);
  }

  public static RuleBank read(DataInput in) throws IOException {
    return new RuleBank(
        in.readUTF(),
        CalendarContext.read(in),
        in.readLong(),
        Codecs.readMap(in, DataInput::readDouble),
        Codecs.read(in, Rule::read));
  }
}
