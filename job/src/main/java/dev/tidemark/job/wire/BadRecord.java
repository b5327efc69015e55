package dev.tidemark.job.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.operators.records.InputRecord;
import dev.tidemark.operators.records.SourcePosition;

/** Why a record can't be used. */
public final class BadRecord extends Exception {
  private static final int EXCERPT = 500;

  private final String code;
  private final String reason;

  public BadRecord(String code, String reason) {
    super(reason, null, false, false);
    this.code = code;
    this.reason = reason;
  }

  public InputRecord.Rejected at(SourcePosition origin, String input) {
    return new InputRecord.Rejected(code, cut(reason, EXCERPT), origin, cut(input, EXCERPT));
  }

  public InputRecord.Rejected at(SourcePosition origin, byte[] input) {
    return at(origin, new String(input, 0, Math.min(input.length, 4 * EXCERPT + 4), UTF_8));
  }

  public static String cut(String text, int length) {
    if (text.length() <= length) {
      return text;
    }
    return text.substring(
            0, Character.isHighSurrogate(text.charAt(length - 1)) ? length - 1 : length)
        + "…";
  }

  public static String quote(String text) {
    return "'" + cut(text, 60) + "'";
  }
}
