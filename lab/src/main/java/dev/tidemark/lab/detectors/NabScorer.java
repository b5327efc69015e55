package dev.tidemark.lab.detectors;

import dev.tidemark.models.series.Reading;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The standard profile of the Numenta Anomaly Benchmark (Lavin and Ahmad, 2015). */
public final class NabScorer {
  private static final double FALSE_ALARM = 0.11;
  private static final double PROBATION = 0.15;
  private static final int LONGEST_PROBATION = 750;

  private double points;
  private int windows;
  private int found;
  private int falseAlarms;

  /** A labelled anomaly, from one step to another. */
  private record Window(long first, long last) {}

  /**
   * Adds a series.
   *
   * @param labels in order of time
   * @param alarms the steps at which episodes opened, in order
   */
  public void add(List<Reading> readings, List<LabelledWindows.Window> labels, List<Long> alarms) {
    long length = readings.get(0).length();
    List<Window> labelled =
        labels.stream()
            .map(label -> new Window(label.first() / length, label.last() / length))
            .toList();
    long start =
        readings.get(Math.min(LONGEST_PROBATION, (int) (PROBATION * readings.size()))).step();
    Set<Window> hit = new HashSet<>();
    for (long alarm : alarms.stream().filter(step -> step >= start).toList()) {
      Window latest =
          labelled.stream()
              .filter(window -> window.first <= alarm)
              .reduce((earlier, later) -> later)
              .orElse(null);
      if (latest == null || alarm > latest.last) {
        falseAlarms++;
        points +=
            FALSE_ALARM
                * (latest == null
                    ? -1
                    : worth((double) (alarm - latest.last) / (latest.last - latest.first)));
      } else if (hit.add(latest)) {
        points += worth((alarm - latest.last - 1.0) / (latest.last - latest.first + 1)) / worth(-1);
      }
    }
    windows += labelled.size();
    found += hit.size();
    points -= labelled.size() - hit.size();
  }

  /** Of an alarm so many windows' lengths after a window's end. */
  private static double worth(double position) {
    return position > 3 ? -1 : -Math.tanh(2.5 * position);
  }

  /** 0 for silence, 100 for perfection. */
  public double score() {
    return 50 * (points / windows + 1);
  }

  public int found() {
    return found;
  }

  public int falseAlarms() {
    return falseAlarms;
  }
}
