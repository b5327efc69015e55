package dev.tidemark.cli.server.page;

import java.util.HashSet;
import java.util.Set;

/** Counts the distinct names that a view has no room for, up to a bound. */
final class DistinctCounter {
  private static final int MOST = 1_000_000;

  private final Set<Integer> hashes = new HashSet<>();

  void add(String name) {
    if (hashes.size() < MOST) {
      hashes.add(name.hashCode());
    }
  }

  int count() {
    return hashes.size();
  }

  void remove(String name) {
    hashes.remove(name.hashCode());
  }
}
