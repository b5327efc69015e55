package dev.tidemark.models.spot.allocation;

import static java.util.Objects.requireNonNull;

import dev.tidemark.models.spot.batch.BatchJob;
import dev.tidemark.models.spot.batch.ClassWindowStats;
import dev.tidemark.models.storage.Codecs;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;

/** Follows the market, and makes a plan for each window. */
public final class Allocator {
  /** A queue's length or a pool's spare units are believed for this long. */
  private static final long FRESH = 2 * BatchJob.WINDOW;

  /** The latest update on each subject that the catalogue knows. */
  private final Map<String, AllocatorInput> latest = new TreeMap<>();

  /**
   * Takes all the inputs of a window, in any order.
   *
   * @return the plan for the next, if this was a window of arrivals
   */
  public Optional<Allocation> close(
      List<AllocatorInput> heard, InstanceCatalogue catalogue, Solver solver) {
    AllocatorInput.Closed window = null;
    Map<String, AllocatorInput.Foreseen> forecasts = new HashMap<>();
    for (AllocatorInput update :
        heard.stream()
            .sorted(
                Comparator.comparingLong(AllocatorInput::time)
                    .thenComparing(AllocatorInput::toString))
            .toList()) {
      if (update instanceof AllocatorInput.Closed closed) {
        window = closed;
      } else if (update instanceof AllocatorInput.Foreseen foreseen) {
        forecasts.put(foreseen.jobClass(), foreseen);
      } else {
        subjects(update, catalogue)
            .forEach(
                subject ->
                    latest.merge(
                        subject, update, (old, next) -> old.time() > next.time() ? old : next));
      }
    }
    if (window == null) {
      return Optional.empty();
    }
    long since = window.time() + BatchJob.WINDOW - FRESH;
    List<ClassDemand> demands = new ArrayList<>();
    for (ClassWindowStats stats : window.classStats()) {
      AllocatorInput.Foreseen forecast = requireNonNull(forecasts.get(stats.jobClass().name()));
      long backlog =
          latest.get("queue/" + stats.jobClass().name()) instanceof AllocatorInput.Queue queue
                  && queue.time() >= since
              ? queue.tasks()
              : 0;
      demands.add(new ClassDemand(stats, Math.rint(forecast.p90()), forecast.p50(), backlog));
    }
    AllocationProblem problem =
        new AllocationProblem(
            demands,
            catalogue.offers().stream().map(offer -> current(offer, since)).toList(),
            catalogue.costModel());
    return Optional.of(
        new Allocation(
            window.time(),
            solver.solve(problem),
            window.oversize(),
            forecasts.values().stream().anyMatch(AllocatorInput.Foreseen::warmingUp)));
  }

  private static List<String> subjects(AllocatorInput update, InstanceCatalogue catalogue) {
    List<String> subjects = new ArrayList<>();
    if (update instanceof AllocatorInput.Terms terms
        && catalogue.offers().stream().anyMatch(offer -> offer.type().equals(terms.type()))) {
      Map.of(
              "price/",
              terms.price(),
              "available/",
              terms.available(),
              "rate/",
              terms.interruptionRate())
          .forEach(
              (subject, value) -> {
                if (!value.isNaN()) {
                  subjects.add(subject + terms.type());
                }
              });
    } else if (update instanceof AllocatorInput.Queue queue
        && catalogue.classes().stream()
            .anyMatch(knownClass -> knownClass.name().equals(queue.jobClass()))) {
      subjects.add("queue/" + queue.jobClass());
    } else if (update instanceof AllocatorInput.Spare spare) {
      subjects.add("pool/" + spare.pool());
    }
    return subjects;
  }

  private InstanceType current(InstanceType offer, long since) {
    double available = term("available/", offer, AllocatorInput.Terms::available);
    if (!offer.pool().isEmpty()) {
      available =
          latest.get("pool/" + offer.pool()) instanceof AllocatorInput.Spare spare
                  && spare.time() >= since
              ? spare.units()
              : 0;
    }
    return offer.with(
        term("price/", offer, AllocatorInput.Terms::price),
        available,
        term("rate/", offer, AllocatorInput.Terms::interruptionRate));
  }

  private double term(
      String subject, InstanceType offer, ToDoubleFunction<AllocatorInput.Terms> figure) {
    return latest.get(subject + offer.type()) instanceof AllocatorInput.Terms terms
        ? figure.applyAsDouble(terms)
        : Double.NaN;
  }

  public void write(DataOutput out) throws IOException {
    Codecs.writeMap(out, latest, AllocatorInput::write);
  }

  public static Allocator read(DataInput in) throws IOException {
    Allocator allocator = new Allocator();
    allocator.latest.putAll(Codecs.readMap(in, AllocatorInput::read));
    return allocator;
  }
}
