package dev.tidemark.operators.records;

import java.util.Locale;

/** The job's output topics. Each is a topic, and in a backtest a file. */
public enum OutputTopic {
  FORECASTS,
  ANOMALIES,
  DECISIONS,
  RULES,
  ALLOCATIONS,
  REJECTED;

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
