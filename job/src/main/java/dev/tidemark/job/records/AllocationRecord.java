package dev.tidemark.job.records;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.tidemark.models.batch.JobClass;
import dev.tidemark.models.spot.Allocation;
import dev.tidemark.models.spot.Demand;
import dev.tidemark.models.spot.Plan;
import dev.tidemark.operators.outlet.Outgoing;
import dev.tidemark.operators.outlet.Output;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

public record AllocationRecord(
    Instant time,
    boolean warmingUp,
    List<ClassRecord> classes,
    @JsonInclude(JsonInclude.Include.ALWAYS) List<Instances> instances,
    double hourlyCost,
    double onDemandCost,
    double expectedWaitSeconds,
    long oversize)
    implements JobRecord {
  public record ClassRecord(
      String name,
      double cpu,
      double memory,
      long arrivals,
      long arrived,
      long running,
      long tasks,
      long queued) {}

  public record Instances(
      @JsonProperty("class") String jobClass, String type, String market, int count) {}

  public static Outgoing write(Allocation allocation) {
    Plan plan = allocation.plan();
    List<ClassRecord> classes = new ArrayList<>();
    List<Instances> instances = new ArrayList<>();
    for (int index = 0; index < plan.problem().classes(); index++) {
      Demand demand = plan.problem().demands().get(index);
      JobClass size = demand.jobClass();
      classes.add(
          new ClassRecord(
              size.name(),
              size.cpu(),
              size.memory(),
              Math.round(demand.arrivals()),
              demand.flow().arrived(),
              demand.flow().running(),
              demand.tasks(),
              plan.queued(index)));
      for (String market : List.of("spot", "on-demand")) {
        int[] counts = (market.equals("spot") ? plan.spot() : plan.onDemand())[index];
        for (int type = 0; type < counts.length; type++) {
          instances.add(
              new Instances(
                  size.name(), plan.problem().offers().get(type).type(), market, counts[type]));
        }
      }
    }
    instances.removeIf(group -> group.count == 0);
    return Records.write(
        Output.ALLOCATIONS,
        "batch",
        new AllocationRecord(
            Instant.ofEpochMilli(allocation.time()),
            allocation.warmingUp(),
            classes,
            instances,
            plan.hourlyCost(),
            plan.onDemandCost(),
            Math.rint(1000 * plan.expectedWaitSeconds()) / 1000,
            allocation.oversize()));
  }

  public int totalInstances() {
    return instances.stream().mapToInt(Instances::count).sum();
  }

  public int spotInstances() {
    return instances.stream()
        .filter(group -> group.market.equals("spot"))
        .mapToInt(Instances::count)
        .sum();
  }
}
