package dev.tidemark.cli.dashboard;

import dev.tidemark.cli.records.DecisionRecord;
import dev.tidemark.models.capacity.Policies;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Every pool's latest decision. Any thread may use it, and none holds it for long. */
public final class LatestDecisions {
  private static final int MOST = 20_000;

  private final Resolution resolution;
  private final Policies policies;

  /** The pool that was heard of longest ago comes first. */
  private final Map<String, PoolState> pools = new LinkedHashMap<>();

  LatestDecisions(Resolution resolution, Policies policies) {
    this.resolution = resolution;
    this.policies = policies;
  }

  /** Returns the pool's new state, unless a later decision has come. */
  synchronized Optional<PoolState> accept(
      DecisionRecord decision, byte[] json, Consumer<String> forgotten) {
    String name = decision.pool();
    PoolState before = pools.get(name);
    if (before != null && before.latest().time().isAfter(decision.time())) {
      return Optional.empty();
    }
    PoolState after =
        PoolState.after(before, decision, json, policies.of(name).lead() * resolution.step());
    pools.remove(name);
    pools.put(name, after);
    PoolState oldest = pools.values().iterator().next();
    if (pools.size() > MOST
        || (resolution.live() && after.time() - oldest.time() > resolution.span())) {
      pools.remove(oldest.latest().pool());
      forgotten.accept(oldest.latest().pool());
    }
    return Optional.of(after);
  }

  public synchronized Optional<PoolState> of(String pool) {
    return Optional.ofNullable(pools.get(pool));
  }

  /** By name. */
  public List<PoolState> all() {
    List<PoolState> copy;
    synchronized (this) {
      copy = new ArrayList<>(pools.values());
    }
    copy.sort(Comparator.comparing(pool -> pool.latest().pool()));
    return copy;
  }
}
