package dev.tidemark.job.collectors;

import java.io.Serializable;
import java.util.regex.Pattern;

/** A condition on a label, as in PromQL. An absent label is empty. */
public record LabelMatcher(String label, Pattern pattern, boolean negated) implements Serializable {
  public static LabelMatcher is(String label, String regex) {
    return new LabelMatcher(label, Pattern.compile(regex, Pattern.DOTALL), false);
  }

  public static LabelMatcher isNot(String label, String regex) {
    return new LabelMatcher(label, Pattern.compile(regex, Pattern.DOTALL), true);
  }

  boolean matches(Metric metric) {
    return pattern.matcher(metric.label(label)).matches() != negated;
  }
}
