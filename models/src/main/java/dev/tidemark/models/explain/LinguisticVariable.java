package dev.tidemark.models.explain;

import java.util.List;

/**
 * A linguistic variable: the fuzzy terms of a value from 0 to 1 (Nelson 2020, tables 10 to 12, 16
 * and 17).
 */
public enum LinguisticVariable {
  /**
   * The thesis's triangles, with their upper halves cut flat. Between two peaks no triangle reaches
   * a truth of 0.6, so a steady 85% could never be put into a rule.
   */
  AMOUNT(
      Term.blunt("minimal", 0, 0, 0.25),
      Term.blunt("low", 0.1, 0.25, 0.5),
      Term.blunt("medium", 0.3, 0.5, 0.7),
      Term.blunt("high", 0.5, 0.75, 0.9),
      Term.blunt("very high", 0.75, 1, 1)),
  PROGRESS(
      Term.blunt("beginning", 0, 0, 0.22),
      Term.blunt("early", 0, 0.22, 0.33),
      Term.blunt("middle", 0.22, 0.5, 0.77),
      Term.blunt("later", 0.66, 0.77, 1),
      Term.blunt("end", 0.77, 1, 1)),
  DAYTIME(
      new Term("early", 0, 0, 0.21, 0.25),
      new Term("morning", 0.21, 0.25, 0.5, 0.51),
      new Term("afternoon", 0.5, 0.51, 0.67, 0.75),
      new Term("evening", 0.71, 0.75, 0.83, 0.86),
      new Term("night", 0.83, 0.86, 1, 1)),
  WEEKDAY(
      Term.days("Monday", 0, 1),
      Term.days("Tuesday", 1, 2),
      Term.days("Wednesday", 2, 3),
      Term.days("Thursday", 3, 4),
      Term.days("Friday", 4, 5),
      Term.days("Saturday", 5, 6),
      Term.days("Sunday", 6, 7)),
  WEEK_TIME(Term.days("weekday", 0, 5), Term.days("weekend", 5, 7));

  @SuppressWarnings("ImmutableEnumChecker") // An unmodifiable list of records.
  private final List<Term> terms;

  LinguisticVariable(Term... terms) {
    this.terms = List.of(terms);
  }

  List<Term> terms() {
    return terms;
  }

  /** A trapezium. */
  record Term(String name, double start, double peakStart, double peakEnd, double end) {
    static Term blunt(String name, double start, double peak, double end) {
      return new Term(name, start, (start + peak) / 2, (peak + end) / 2, end);
    }

    static Term days(String name, int from, int to) {
      return new Term(
          name,
          from / 7.0,
          (from == 0 ? 0 : from + 0.01) / 7,
          (to == 7 ? 7 : to - 0.01) / 7,
          Math.min(7, to + 0.01) / 7);
    }

    double membership(double value) {
      if (value < peakStart) {
        return Math.max(0, (value - start) / (peakStart - start));
      }
      return value <= peakEnd ? 1 : Math.max(0, (end - value) / (end - peakEnd));
    }
  }
}
