package dev.tidemark.models.storage;

import java.util.Optional;

/**
 * State with a large part that seldom changes. Once that part has been taken, the state's own bytes
 * leave it out, so a step rewrites less.
 */
public interface SplitState<P> {
  /** The caller must store it at once. */
  Optional<P> takeSlowPartIfChanged();

  /** Takes back the part that was stored last. */
  void restoreSlowPart(P stored);
}
