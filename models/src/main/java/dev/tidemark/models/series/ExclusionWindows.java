package dev.tidemark.models.series;

import java.io.Serializable;
import java.util.List;
import org.apache.commons.io.FilenameUtils;

/** Exclusion windows: times, such as a load test, that are neither learned from nor reported. */
public record ExclusionWindows(List<Window> windows) implements Serializable {

  /**
   * From one time up to another.
   *
   * @param glob of the entities and pools that it holds for
   */
  public record Window(long from, long to, String glob) implements Serializable {}

  /** Whether any of a span is excluded for a reading's series. */
  public boolean cover(Reading reading, long from, long to) {
    String pool = reading.metadata().pool();
    for (Window window : windows) {
      if (from < window.to
          && to > window.from
          && (FilenameUtils.wildcardMatch(reading.series().name(), window.glob)
              || (pool != null && FilenameUtils.wildcardMatch(pool, window.glob)))) {
        return true;
      }
    }
    return false;
  }

  /** The reading, marked if its step is excluded. */
  public Reading mark(Reading reading) {
    return cover(reading, reading.time(), reading.end() + 1)
        ? reading.with(true, reading.calendar())
        : reading;
  }
}
