package dev.tidemark.lab.detectors;

import dev.tidemark.models.series.Reading;
import java.time.Duration;
import java.util.List;

/**
 * F1 over labelled events. An event is found by an alarm near it, and an alarm that is near none is
 * false.
 */
public final class EventScorer {
  private static final long UNJUDGED = Duration.ofDays(3).toMillis();

  private final long slack;
  private int events;
  private int found;
  private int falseAlarms;

  /** An alarm may come so long before an event's start, or after its end. */
  public EventScorer(Duration slack) {
    this.slack = slack.toMillis();
  }

  /**
   * Adds a series, without its first three days.
   *
   * @param alarms the steps at which episodes opened
   */
  public void add(List<Reading> readings, List<LabelledWindows.Window> labels, List<Long> alarms) {
    long from = readings.get(0).time() + UNJUDGED;
    List<Long> times =
        alarms.stream()
            .map(step -> step * readings.get(0).length())
            .filter(time -> time >= from)
            .distinct()
            .toList();
    for (LabelledWindows.Window event : labels) {
      events += event.last() + slack >= from ? 1 : 0;
      found += times.stream().anyMatch(time -> isNear(time, event)) ? 1 : 0;
    }
    falseAlarms +=
        (int)
            times.stream()
                .filter(time -> labels.stream().noneMatch(event -> isNear(time, event)))
                .count();
  }

  private boolean isNear(long time, LabelledWindows.Window event) {
    return time >= event.first() - slack && time <= event.last() + slack;
  }

  public double f1() {
    return 2.0 * found / (found + falseAlarms + events);
  }

  public int found() {
    return found;
  }

  public int events() {
    return events;
  }

  public int falseAlarms() {
    return falseAlarms;
  }
}
