package dev.tidemark.cli.batch;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.cli.results.Section;
import dev.tidemark.cli.terminal.Console;
import dev.tidemark.cli.terminal.Table;
import dev.tidemark.models.batch.Job;
import dev.tidemark.models.batch.JobClass;
import dev.tidemark.models.series.Words;
import dev.tidemark.models.spot.Allocation;
import dev.tidemark.models.spot.Annealing;
import dev.tidemark.models.spot.Catalogue;
import dev.tidemark.models.spot.Demand;
import dev.tidemark.models.spot.Provisioning;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What the allocations would have cost on the jobs that came, beside other ways to provision. */
public final class BatchSection implements Section {
  private final Catalogue catalogue;
  private final List<Job> jobs;
  private final List<Allocation> allocations = new ArrayList<>();
  private final Map<Provisioning, Provisioning.Outcome> outcomes =
      new EnumMap<>(Provisioning.class);

  public BatchSection(Catalogue catalogue, List<Job> jobs) {
    this.catalogue = catalogue;
    this.jobs = jobs;
  }

  public void accept(Allocation allocation) {
    allocations.add(allocation);
  }

  /** Replays the jobs under each way. The last plan is for a window after the input. */
  public BatchSection finish() {
    if (judged().findAny().isPresent()) {
      Map<JobClass, List<Job>> sorted =
          jobs.stream()
              .filter(catalogue::fits)
              .collect(
                  Collectors.groupingBy(
                      job -> JobClass.nearest(catalogue.classes(), job.cpu(), job.memory())));
      List<List<Job>> byClass =
          catalogue.classes().stream().map(own -> sorted.getOrDefault(own, List.of())).toList();
      outcomes.putAll(
          Arrays.stream(Provisioning.values())
              .parallel()
              .collect(
                  Collectors.toMap(
                      way -> way,
                      way ->
                          way.replay(
                              allocations.subList(0, allocations.size() - 1),
                              byClass,
                              new Annealing()))));
    }
    return this;
  }

  private IntStream judged() {
    return IntStream.range(0, allocations.size() - 1).filter(i -> !allocations.get(i).warmingUp());
  }

  private Demand demand(int window, int jobClass) {
    return allocations.get(window).plan().problem().demands().get(jobClass);
  }

  /** The share of windows in which no more of a class arrived than was planned for. */
  private double coverage(int jobClass) {
    return judged()
        .map(
            i -> demand(i + 1, jobClass).flow().arrived() <= demand(i, jobClass).arrivals() ? 1 : 0)
        .average()
        .orElse(Double.NaN);
  }

  private double coverage() {
    return IntStream.range(0, catalogue.classes().size())
        .mapToDouble(this::coverage)
        .average()
        .orElseThrow();
  }

  private double shareOfOnDemand() {
    return allocations.stream().mapToDouble(one -> one.plan().hourlyCost()).sum()
        / allocations.stream().mapToDouble(one -> one.plan().onDemandCost()).sum();
  }

  /** As in the table of strategies, if there is one. */
  private double judgedShareOfOnDemand() {
    return outcomes.isEmpty()
        ? shareOfOnDemand()
        : requireNonNull(outcomes.get(Provisioning.TIDEMARK)).cost()
            / requireNonNull(outcomes.get(Provisioning.ON_DEMAND)).cost();
  }

  private long arrived(int jobClass) {
    return IntStream.range(0, allocations.size())
        .mapToLong(i -> demand(i, jobClass).flow().arrived())
        .sum();
  }

  private long oversize() {
    return allocations.stream().mapToLong(Allocation::oversize).sum();
  }

  @Override
  public void print(Console console) {
    console.result(
        "%nBatch jobs: the plans cost %s of running all on demand. %,d tasks fit no type.",
        Table.percent(judgedShareOfOnDemand()), oversize());
    Table classes = new Table(List.of("class", "cores", "GiB", "tasks", "windows under p90"));
    for (int own = 0; own < catalogue.classes().size(); own++) {
      JobClass size = catalogue.classes().get(own);
      classes.add(
          List.of(
              size.name(),
              Words.number(size.cpu()),
              Words.number(size.memory()),
              Table.whole((double) arrived(own)),
              Table.percent(coverage(own))));
    }
    classes.print(console);
    if (outcomes.isEmpty()) {
      console.result("  No plan could be judged: arrivals warm up for a day.");
      return;
    }
    Table table = new Table(List.of("after warm-up", "cost", "mean wait, s", "on spot"));
    outcomes.forEach(
        (way, outcome) ->
            table.add(
                List.of(
                    way.title(),
                    Table.whole(outcome.cost()),
                    Words.number(outcome.meanWaitSeconds()),
                    Table.percent(outcome.spotShare()))));
    console.result("%s", "");
    table.print(console);
  }

  @Override
  public void addTo(ObjectNode summary) {
    ObjectNode batch =
        summary.putObject("batch").put("jobs", jobs.size()).put("oversizeTasks", oversize());
    Section.put(batch, "p90Coverage", coverage());
    Section.put(batch, "shareOfOnDemand", shareOfOnDemand());
    ArrayNode classes = batch.putArray("classes");
    for (int own = 0; own < catalogue.classes().size(); own++) {
      JobClass size = catalogue.classes().get(own);
      Section.put(
          classes
              .addObject()
              .put("name", size.name())
              .put("cpu", size.cpu())
              .put("memory", size.memory())
              .put("tasks", arrived(own)),
          "p90Coverage",
          coverage(own));
    }
    ArrayNode ways = batch.putArray("strategies");
    outcomes.forEach(
        (way, outcome) -> {
          ObjectNode json = ways.addObject().put("strategy", way.label()).put("title", way.title());
          Section.put(json, "cost", outcome.cost());
          Section.put(json, "meanWaitSeconds", outcome.meanWaitSeconds());
          Section.put(json, "spotShare", outcome.spotShare());
        });
  }
}
