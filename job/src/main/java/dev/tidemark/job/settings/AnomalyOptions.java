package dev.tidemark.job.settings;

import dev.tidemark.models.anomaly.AnomalyConfig;
import dev.tidemark.models.explain.RuleFilter;
import dev.tidemark.models.series.ExclusionWindows;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The settings of anomalies and rules. */
public final class AnomalyOptions {
  static final SettingRegistry DECLARED = new SettingRegistry();

  private static final Setting<Double> SENSITIVITY =
      DECLARED.declare(
          "anomalies.sensitivity",
          "1",
          Parsers.number(0.01, 100),
          "Every margin is divided by this: 2 reports more, and 0.5 less.");
  private static final Setting<String> DIRECTION =
      DECLARED.declare(
          "anomalies.direction",
          "both",
          Parsers.oneOf("both", "up", "down"),
          "Which deviations are reported: `both`, `up` or `down`.");
  private static final Setting<Double> LEAST_DEVIATION =
      DECLARED.declare(
          "anomalies.least-deviation",
          "0.05",
          Parsers.number(0, 1000),
          "Smaller deviations are never reported. A share of the series' capacity, or without one of its usual level.");
  private static final Setting<Duration> SILENCE =
      DECLARED.declare(
          "anomalies.silence",
          "PT30M",
          Parsers.duration("0", "7d"),
          "How long a series may go without data. It always gets two and a half of its usual intervals.");
  private static final Setting<Instant> FROM =
      DECLARED.declare(
          "exclude.NAME.from",
          "",
          Parsers::instant,
          "The start of a window, such as a load test, to leave out of learning and alarms.");
  private static final Setting<Instant> TO =
      DECLARED.declare("exclude.NAME.to", "", Parsers::instant, "Its end.");
  private static final Setting<String> MATCH =
      DECLARED.declare(
          "exclude.NAME.match", "*", Parsers::glob, "The entities or pools that it holds for.");
  private static final Setting<Double> USEFULNESS =
      DECLARED.declare(
          "rules.least-usefulness",
          "0.6",
          Parsers.number(0, 1),
          "A rule's truth and coverage must both reach this.");
  private static final Setting<Double> OUTLIER =
      DECLARED.declare(
          "rules.most-outlier",
          "0.2",
          Parsers.number(0, 1),
          "Its outlier degree must not pass this.");
  private static final Setting<Double> LIFT =
      DECLARED.declare(
          "rules.least-lift",
          "1.25",
          Parsers.number(0, 1000),
          "Its lift must reach this. 0 keeps rules that are true of everything.");
  private static final Setting<Double> NO_COVERAGE =
      DECLARED.declare(
          "rules.no-coverage",
          "0.02",
          Parsers.number(0, 1),
          "The share of a context's forecasts up to which a rule's coverage is 0.");
  private static final Setting<Double> FULL_COVERAGE =
      DECLARED.declare(
          "rules.full-coverage", "0.15", Parsers.number(0, 1), "The share from which it is 1.");
  private static final Setting<Integer> FEATURES =
      DECLARED.declare(
          "rules.features",
          "5",
          Parsers.whole(0, 100),
          "How many of the most influential inputs give rules.");

  private AnomalyOptions() {}

  public static AnomalyConfig config(Settings settings) {
    String direction = settings.get(DIRECTION);
    return new AnomalyConfig(
        settings.get(SENSITIVITY),
        !direction.equals("down"),
        !direction.equals("up"),
        settings.get(LEAST_DEVIATION),
        settings.get(SILENCE));
  }

  public static RuleFilter ruleFilter(Settings settings) {
    if (settings.get(NO_COVERAGE) >= settings.get(FULL_COVERAGE)) {
      throw new UserError(
          "Setting " + NO_COVERAGE.key() + " must be below " + FULL_COVERAGE.key() + ".");
    }
    return new RuleFilter(
        settings.get(USEFULNESS),
        settings.get(OUTLIER),
        settings.get(LIFT),
        settings.get(NO_COVERAGE),
        settings.get(FULL_COVERAGE),
        settings.get(FEATURES));
  }

  static ExclusionWindows exclusions(RawSettings values) {
    List<ExclusionWindows.Window> windows = new ArrayList<>();
    for (String name : values.namesUnder("exclude.")) {
      Optional<Instant> from = values.find(FROM.of(name));
      Optional<Instant> to = values.find(TO.of(name));
      if (from.isEmpty() || to.isEmpty() || !from.get().isBefore(to.get())) {
        throw new UserError("Setting exclude." + name + " needs a from, and a later to.");
      }
      windows.add(
          new ExclusionWindows.Window(
              from.get().toEpochMilli(), to.get().toEpochMilli(), values.get(MATCH.of(name))));
    }
    return new ExclusionWindows(windows);
  }
}
