package dev.tidemark.models.explain;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * IF a variable IS a term THEN utilization IS another.
 *
 * @param truth equation 8
 * @param coverage equations 9 to 11
 * @param lift the truth over the consequent's mean membership
 */
public record Rule(
    String variable, String term, String consequent, double truth, double coverage, double lift) {
  public String text() {
    return "IF " + variable + " IS " + term + " THEN utilization IS " + consequent;
  }

  public double usefulness() {
    return Math.min(truth, coverage);
  }

  /** Equation 12. */
  public double outlier() {
    return truth == 0 ? 0 : Math.min(Math.max(truth, 1 - truth), 1 - coverage);
  }

  void write(DataOutput out) throws IOException {
    out.writeUTF(variable);
    out.writeUTF(term);
    out.writeUTF(consequent);
    out.writeDouble(truth);
    out.writeDouble(coverage);
    out.writeDouble(lift);
  }

  static Rule read(DataInput in) throws IOException {
    return new Rule(
        in.readUTF(),
        in.readUTF(),
        in.readUTF(),
        in.readDouble(),
        in.readDouble(),
        in.readDouble());
  }
}
