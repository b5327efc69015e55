package dev.tidemark.models.explain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RuleMinerTest {
  private static final RuleFilter ALL = new RuleFilter(0, 1, 0, 0.02, 0.15, 5);

  @Test
  void theMeasuresMatchAWorkedExample() {
    // Of 100 forecasts, ten are in the morning. Eight of those are fully high, one half so and one
    // not at all.
    FuzzyCounts evidence = new FuzzyCounts(LinguisticVariable.DAYTIME);
    for (int i = 0; i < 100; i++) {
      float utilization = i < 8 || i >= 96 ? 0.75f : i == 8 ? 0.5625f : 0;
      evidence.add(
          new FeatureContribution(
              "daytime", LinguisticVariable.DAYTIME, Float.NaN, i < 10 ? 0.4f : 0.95f),
          utilization);
    }
    Rule rule =
        evidence.rules("daytime", ALL).stream()
            .filter(found -> found.text().equals("IF daytime IS morning THEN utilization IS high"))
            .findAny()
            .orElseThrow();
    assertThat(rule.truth()).isCloseTo(8.5 / 10, within(1e-5));
    // r = 0.09 lies in the upper half: 1 - 2 ((0.09 - 0.15) / 0.13)^2.
    assertThat(rule.coverage()).isCloseTo(0.57396, within(1e-5));
    assertThat(rule.usefulness()).isCloseTo(0.57396, within(1e-5));
    assertThat(rule.outlier()).isCloseTo(0.42604, within(1e-5));
    assertThat(rule.lift()).isCloseTo(0.85 / 0.125, within(1e-4));
  }

  @ParameterizedTest
  @CsvSource({
    "0.01, 0",
    "0.02, 0",
    "0.0525, 0.125",
    "0.085, 0.5",
    "0.1175, 0.875",
    "0.15, 1",
    "0.9, 1"
  })
  void coverageRisesInAnS(double share, double coverage) {
    assertThat(ALL.coverage(share)).isCloseTo(coverage, within(1e-9));
  }

  @Test
  void aRuleThatIsNeverTrueIsNoOutlier() {
    assertThat(new Rule("a", "low", "high", 0, 0, 0).outlier()).isZero();
    assertThat(new Rule("a", "low", "high", 0.1, 0.05, 1).outlier()).isEqualTo(0.9);
  }

  @Test
  void aRuleThatHoldsWhateverItsConditionIsLeftOut() {
    RuleMiner miner = new RuleMiner();
    for (int i = 0; i < 100; i++) {
      miner.add(
          new Explanation(
              List.of(
                  new FeatureContribution("a", LinguisticVariable.AMOUNT, 0.2f, i / 100f),
                  new FeatureContribution("b", LinguisticVariable.AMOUNT, 0.8f, 0)),
              0.25f));
    }
    assertThat(miner.rules(ALL)).isNotEmpty();
    assertThat(miner.rules(new RuleFilter(0.6, 0.2, 1.25, 0.02, 0.15, 5))).isEmpty();
    assertThat(miner.influence().keySet()).containsExactly("b", "a");
    assertThat(miner.influence().get("a")).isCloseTo(0.25, within(1e-5));
  }
}
