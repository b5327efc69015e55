package dev.tidemark.job.records;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.tidemark.models.spot.allocation.Allocation;
import dev.tidemark.models.spot.allocation.ClassDemand;
import dev.tidemark.models.spot.allocation.InstancePlan;
import dev.tidemark.models.spot.batch.JobClass;
import dev.tidemark.operators.records.OutputRecord;
import dev.tidemark.operators.records.OutputTopic;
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

  public static OutputRecord write(Allocation allocation) {
    InstancePlan plan = allocation.plan();
    List<ClassRecord> classes = new ArrayList<>();
    List<Instances> instances = new ArrayList<>();
    for (int index = 0; index < plan.problem().classes(); index++) {
      ClassDemand demand = plan.problem().demands().get(index);
      JobClass size = demand.jobClass();
      classes.add(
          new ClassRecord(
              size.name(),
              size.cpu(),
              size.memory(),
              Math.round(demand.arrivals()),
              demand.stats().arrived(),
              demand.stats().running(),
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
    return RecordCodec.write(
        OutputTopic.ALLOCATIONS,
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
