package dev.tidemark.cli.backtest.batch;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.cli.backtest.results.SummarySection;
import dev.tidemark.cli.inputs.files.JobFiles;
import dev.tidemark.cli.terminal.Console;
import dev.tidemark.cli.terminal.Table;
import dev.tidemark.models.spot.batch.BatchJob;
import dev.tidemark.models.spot.profile.MassCount;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.DoubleStream;

/** The mass-count disparity of whatever a file of jobs has, and its use against its requests. */
public final class MassCountSection implements SummarySection {
  private final Map<String, Integer> tasksPerJob = new HashMap<>();
  private final Map<String, DoubleStream.Builder> sizes = new LinkedHashMap<>();
  private final Map<String, double[]> usedAndAsked = new TreeMap<>();
  private final Map<String, MassCount> found = new LinkedHashMap<>();

  public void add(BatchJob job) {
    add("duration", job.duration());
    add("count", job.count());
    add("cpu", job.cpu());
    add("memory", job.memory());
  }

  public void add(BatchJob job, JobFiles.Details details) {
    if (!details.group().isEmpty()) {
      tasksPerJob.merge(details.group(), 1, Integer::sum);
    }
    addUse("cpu", details.usedCpu(), job.cpu(), job.count());
    addUse("memory", details.usedMemory(), job.memory(), job.count());
  }

  private void addUse(String resource, double used, double asked, int count) {
    if (!Double.isNaN(used)) {
      add("used " + resource, used);
      double[] sums = usedAndAsked.computeIfAbsent(resource, unused -> new double[2]);
      sums[0] += used * count;
      sums[1] += asked * count;
    }
  }

  private void add(String name, double size) {
    if (!Double.isNaN(size)) {
      sizes.computeIfAbsent(name, unused -> DoubleStream.builder()).add(size);
    }
  }

  /** Works them out, but for what never varies. */
  public MassCountSection finish() {
    tasksPerJob.values().forEach(count -> add("rows per job", count));
    sizes.forEach(
        (name, builder) -> {
          double[] values = builder.build().toArray();
          if (Arrays.stream(values).anyMatch(value -> value != values[0])) {
            found.put(name, MassCount.of(values));
          }
        });
    return this;
  }

  @Override
  public void print(Console console) {
    Table table = new Table("mass-count disparity", "joint ratio", "median distance", "N½", "W½");
    found.forEach(
        (name, disparity) ->
            table.add(
                name,
                Math.round(disparity.jointRatio())
                    + "/"
                    + (100 - Math.round(disparity.jointRatio())),
                Table.percent(disparity.medianDistance() / 100),
                Table.percent(disparity.itemsForHalf() / 100),
                Table.percent(disparity.massOfHalf() / 100)));
    console.result("%s", "");
    table.print(console);
    usedAndAsked.forEach(
        (resource, sums) ->
            console.result(
                "  %s of the requested %s is used.", Table.percent(sums[0] / sums[1]), resource));
  }

  @Override
  public void addTo(ObjectNode summary) {
    ArrayNode list = summary.putArray("massCount");
    found.forEach(
        (name, disparity) -> {
          list.addObject()
              .put("of", name)
              .put("jointRatio", disparity.jointRatio())
              .put("medianDistance", disparity.medianDistance())
              .put("nHalf", disparity.itemsForHalf())
              .put("wHalf", disparity.massOfHalf());
        });
    ObjectNode use = summary.putObject("usedOverRequested");
    usedAndAsked.forEach((resource, sums) -> use.put(resource, sums[0] / sums[1]));
  }
}
