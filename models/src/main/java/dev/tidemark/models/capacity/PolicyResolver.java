package dev.tidemark.models.capacity;

import java.io.Serializable;
import java.util.List;
import org.apache.commons.io.FilenameUtils;

/**
 * Resolves a pool's scaling policy: that of the first glob that matches its name, or else the
 * default.
 */
public record PolicyResolver(List<Match> matches, ScalingPolicy fallback) implements Serializable {
  /** A policy for the pools whose names fit a pattern. */
  public record Match(String glob, ScalingPolicy policy) implements Serializable {}

  public ScalingPolicy of(String pool) {
    for (Match match : matches) {
      if (FilenameUtils.wildcardMatch(pool, match.glob)) {
        return match.policy;
      }
    }
    return fallback;
  }
}
