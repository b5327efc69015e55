package dev.tidemark.models.explain;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The sums from which one variable's rules follow. They are whole numbers, so that the order in
 * which samples come can't change a digit.
 */
final class FuzzyCounts {
  private static final double ONE = 1 << 20;
  private static final List<LinguisticVariable.Term> OUTCOMES = LinguisticVariable.AMOUNT.terms();

  private final LinguisticVariable linguistic;
  private long samples;
  private long weighed;
  private long influence;
  private final long[] antecedents;
  private final long[] consequents = new long[OUTCOMES.size()];

  // For each pair of terms: the lesser membership, and how often neither was 0.
  private final long[] joint;
  private final long[] covered;

  FuzzyCounts(LinguisticVariable linguistic) {
    this.linguistic = linguistic;
    antecedents = new long[linguistic.terms().size()];
    joint = new long[antecedents.length * consequents.length];
    covered = new long[joint.length];
  }

  LinguisticVariable linguistic() {
    return linguistic;
  }

  void add(FeatureContribution contribution, float utilization) {
    if (!Float.isNaN(contribution.influence())) {
      weighed++;
      influence += Math.round(ONE * contribution.influence());
    }
    if (Float.isNaN(contribution.level()) || Float.isNaN(utilization)) {
      return;
    }
    samples++;
    long[] outcomes = new long[consequents.length];
    for (int outcome = 0; outcome < outcomes.length; outcome++) {
      outcomes[outcome] = Math.round(ONE * OUTCOMES.get(outcome).membership(utilization));
      consequents[outcome] += outcomes[outcome];
    }
    for (int term = 0; term < antecedents.length; term++) {
      long membership =
          Math.round(ONE * linguistic.terms().get(term).membership(contribution.level()));
      antecedents[term] += membership;
      for (int outcome = 0; outcome < outcomes.length; outcome++) {
        long both = Math.min(membership, outcomes[outcome]);
        joint[term * outcomes.length + outcome] += both;
        covered[term * outcomes.length + outcome] += both > 0 ? 1 : 0;
      }
    }
  }

  void addAll(FuzzyCounts other) {
    samples += other.samples;
    weighed += other.weighed;
    influence += other.influence;
    for (int table = 0; table < tables().size(); table++) {
      long[] sumsOfTerm = tables().get(table);
      long[] theirs = other.tables().get(table);
      Arrays.setAll(sumsOfTerm, i -> sumsOfTerm[i] + theirs[i]);
    }
  }

  private List<long[]> tables() {
    return List.of(antecedents, consequents, joint, covered);
  }

  /** The mean; NaN for a time. */
  double influence() {
    return influence / ONE / weighed;
  }

  /** Every pair of terms whose antecedent has occurred. */
  List<Rule> rules(String variable, RuleFilter ruleFilter) {
    List<Rule> rules = new ArrayList<>();
    for (int pair = 0; pair < joint.length; pair++) {
      int term = pair / consequents.length;
      int outcome = pair % consequents.length;
      if (joint[pair] > 0) {
        double truth = (double) joint[pair] / antecedents[term];
        rules.add(
            new Rule(
                variable,
                linguistic.terms().get(term).name(),
                OUTCOMES.get(outcome).name(),
                truth,
                ruleFilter.coverage((double) covered[pair] / samples),
                truth * samples * ONE / consequents[outcome]));
      }
    }
    return rules;
  }

  void write(DataOutput out) throws IOException {
    out.writeUTF(linguistic.name());
    out.writeLong(samples);
    out.writeLong(weighed);
    out.writeLong(influence);
    for (long[] table : tables()) {
      for (long sum : table) {
        out.writeLong(sum);
      }
    }
  }

  static FuzzyCounts read(DataInput in) throws IOException {
    FuzzyCounts evidence = new FuzzyCounts(LinguisticVariable.valueOf(in.readUTF()));
    evidence.samples = in.readLong();
    evidence.weighed = in.readLong();
    evidence.influence = in.readLong();
    for (long[] table : evidence.tables()) {
      for (int i = 0; i < table.length; i++) {
        table[i] = in.readLong();
      }
    }
    return evidence;
  }
}
