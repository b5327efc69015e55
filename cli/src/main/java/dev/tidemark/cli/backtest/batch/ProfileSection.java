package dev.tidemark.cli.backtest.batch;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.cli.backtest.results.SummarySection;
import dev.tidemark.cli.terminal.Console;
import dev.tidemark.cli.terminal.Table;
import dev.tidemark.job.wire.Json;
import dev.tidemark.models.series.DisplayFormat;
import dev.tidemark.models.spot.batch.BatchJob;
import dev.tidemark.models.spot.batch.JobClass;
import dev.tidemark.models.spot.profile.DistributionFit;
import dev.tidemark.models.spot.profile.JobClassClustering;
import dev.tidemark.models.spot.profile.WorkloadProfile;
import java.time.Instant;
import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** A workload's demand, its profiles and its classes. */
public record ProfileSection(
    List<BatchJob> jobs,
    Map<String, Long> skipped,
    Optional<WorkloadProfile> profile,
    JobClassClustering classes)
    implements SummarySection {
  @Override
  public void print(Console console) {
    console.result(
        "Read %,d jobs of %,d tasks, from %s to %s.%s",
        jobs.size(),
        jobs.stream().mapToLong(BatchJob::count).sum(),
        Instant.ofEpochMilli(jobs.get(0).time()),
        Instant.ofEpochMilli(jobs.get(jobs.size() - 1).time()),
        skipped.isEmpty()
            ? ""
            : skipped.entrySet().stream()
                .map(code -> Table.whole((double) code.getValue()) + " " + code.getKey())
                .collect(Collectors.joining(", ", " Skipped: ", ".")));
    profile.ifPresentOrElse(
        found -> print(found, console),
        () ->
            console.result(
                "%nThe jobs are too few, or too much alike, to have profiles of demand."));
    console.result(
        "%nClasses, by silhouette: %s",
        classes.silhouettes().entrySet().stream()
            .map(count -> count.getKey() + ": " + DisplayFormat.number(count.getValue()))
            .collect(Collectors.joining(", ")));
    Table table = new Table("class", "cores", "GiB", "jobs");
    for (int classIndex = 0; classIndex < classes.classes().size(); classIndex++) {
      JobClass size = classes.classes().get(classIndex);
      table.add(
          size.name(),
          DisplayFormat.number(size.cpu()),
          DisplayFormat.number(size.memory()),
          Table.percent(classes.shares().get(classIndex)));
    }
    table.print(console);
  }

  private static void print(WorkloadProfile found, Console console) {
    DistributionFit best = found.fits().get(0);
    console.result(
        "%nDemand, without %,d outliers, is closest to %s. Its thirds end at %s and %s.",
        found.outliers(),
        best.name(),
        DisplayFormat.number(best.lowBound()),
        DisplayFormat.number(best.highBound()));
    Table fits = new Table("distribution", "SSE", "R²");
    found
        .fits()
        .forEach(
            fit ->
                fits.add(
                    fit.name(), DisplayFormat.number(fit.sse()), DisplayFormat.number(fit.r2())));
    fits.print(console);
    console.result(
        "%nWard's clustering of %,d jobs has its knee at %d clusters. Demand varies within them by %s, and without constraints by %s.",
        Math.min(WorkloadProfile.SAMPLE, found.demands().length),
        found.knee(),
        DisplayFormat.number(found.constrainedVariance()),
        DisplayFormat.number(found.plainVariance()));
    Table bands = new Table("profile", "jobs", "mean in 15 minutes", "peak");
    for (WorkloadProfile.Band band : found.bands()) {
      IntSummaryStatistics arrivals = Arrays.stream(band.arrivals()).summaryStatistics();
      bands.add(
          band.name(),
          Table.percent((double) arrivals.getSum() / found.demands().length),
          DisplayFormat.number(arrivals.getAverage()),
          Table.whole(arrivals.getMax()));
    }
    bands.print(console);
  }

  @Override
  public void addTo(ObjectNode summary) {
    summary
        .put("jobs", jobs.size())
        .put("from", Instant.ofEpochMilli(jobs.get(0).time()).toString());
    skipped.forEach(summary.putObject("skipped")::put);
    ObjectNode silhouettes = summary.putObject("silhouettes");
    classes.silhouettes().forEach((count, score) -> silhouettes.put(count.toString(), score));
    ArrayNode list = summary.putArray("classes");
    for (int classIndex = 0; classIndex < classes.classes().size(); classIndex++) {
      JobClass size = classes.classes().get(classIndex);
      list.addObject()
          .put("name", size.name())
          .put("cpu", size.cpu())
          .put("memory", size.memory())
          .put("share", classes.shares().get(classIndex));
    }
    profile.ifPresent(found -> add(found, summary.putObject("demand")));
  }

  private static void add(WorkloadProfile found, ObjectNode json) {
    json.put("outliers", found.outliers())
        .put("knee", found.knee())
        .put("binWidth", DistributionFit.width(found.demands()))
        .put("lowBound", found.fits().get(0).lowBound())
        .put("highBound", found.fits().get(0).highBound())
        .put("constrainedVariance", found.constrainedVariance())
        .put("plainVariance", found.plainVariance());
    Arrays.stream(DistributionFit.histogram(found.demands()))
        .map(Json::round)
        .forEach(json.putArray("histogram")::add);
    ArrayNode fits = json.putArray("fits");
    for (DistributionFit fit : found.fits()) {
      ObjectNode classIndex = fits.addObject().put("name", fit.name());
      classIndex.put("sse", fit.sse());
      classIndex.put("r2", fit.r2());
      Arrays.stream(fit.densities())
          .map(Json::round)
          .forEach(classIndex.putArray("densities")::add);
    }
    ObjectNode ssd = json.putObject("ssd");
    found.ssd().forEach((count, sum) -> ssd.put(count.toString(), sum));
    ObjectNode arrivals = json.putObject("arrivals");
    found
        .bands()
        .forEach(
            band -> Arrays.stream(band.arrivals()).forEach(arrivals.putArray(band.name())::add));
  }
}
