package dev.tidemark.cli.backtest;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.cli.backtest.results.SummarySection;
import dev.tidemark.cli.terminal.Console;
import dev.tidemark.cli.terminal.Table;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.models.capacity.NoDecision;
import dev.tidemark.models.capacity.PolicyResolver;
import dev.tidemark.models.capacity.RequestAdvice;
import dev.tidemark.models.capacity.RequestAdvisor;
import dev.tidemark.models.capacity.ScalingPolicy;
import dev.tidemark.models.forecast.calibration.Forecast;
import dev.tidemark.models.series.ContainerUse;
import dev.tidemark.models.series.Reading;
import dev.tidemark.models.series.SeriesKind;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What following the advice on requests once a day would have saved, at the replicas that really
 * ran.
 */
final class RequestSection implements SummarySection {
  private static final int PRINTED = 10;
  private static final long DAY = Duration.ofDays(1).toMillis();

  private final PolicyResolver policies;
  private final Map<String, Workload> workloads = new TreeMap<>();

  static final class Workload {
    private final RequestAdvisor advisor = new RequestAdvisor();
    private final Map<String, Request> requests = new TreeMap<>();
    Optional<NoDecision> noDecision = Optional.empty();

    /** After warm-up. */
    double cost;

    double podHours;

    double saving() {
      return requests.values().stream().mapToDouble(request -> request.saving).sum();
    }
  }

  /** One container's request for one resource. */
  private static final class Request {
    final String pool;
    RequestAdvice latest;

    /** The advice that stands; NaN while the request is left as it is. */
    double followed = Double.NaN;

    long day = Long.MIN_VALUE;
    long steps;
    long exceeded;
    long exceededAsItRan;
    double saving;

    Request(String pool, RequestAdvice latest) {
      this.pool = pool;
      this.latest = latest;
    }

    boolean isAdvised() {
      return latest.advised() != latest.request();
    }
  }

  RequestSection(Settings settings) {
    policies = settings.policies();
  }

  void accept(Forecast forecast) {
    Reading reading = forecast.reading();
    if (reading.series().kind() != SeriesKind.POOL || reading.metadata().status().owner() == null) {
      return;
    }
    String pool = reading.series().name();
    String resource = reading.series().resource();
    ScalingPolicy policy = policies.of(pool);
    Workload workload = workloads.computeIfAbsent(pool, unused -> new Workload());
    if (resource.equals("cpu")) {
      workload.noDecision = NoDecision.of(reading, policy);
    }
    List<RequestAdvice> advice = workload.advisor.advise(forecast, policy);
    if (forecast.flags().warmingUp()) {
      return;
    }
    double hours = reading.utilization().running() * reading.length() / 3_600_000;
    // A unit's own price may be in another currency than the rates.
    boolean byRequests = Double.isNaN(policy.unit().price());
    double price = byRequests ? policy.podRates().priceOf(resource) * hours : Double.NaN;
    if (resource.equals("cpu")) {
      workload.podHours += hours;
      workload.cost += byRequests ? 0 : policy.unit().price() * hours;
    }
    for (ContainerUse container : reading.utilization().containers()) {
      double given = container.request() > 0 ? container.request() : 0;
      RequestAdvice latest =
          advice.stream()
              .filter(item -> item.container().equals(container.name()))
              .findFirst()
              .orElse(new RequestAdvice(container.name(), resource, given, given));
      Request request =
          workload.requests.computeIfAbsent(
              container.name() + "/" + resource, unused -> new Request(pool, latest));
      workload.cost += byRequests ? given * price : 0;
      judge(request, given, container.highest(), price);
      // Only after the judging, so that advice is never judged on a step that it has seen.
      request.latest = latest;
      if (reading.time() / DAY != request.day) {
        request.day = reading.time() / DAY;
        request.followed = request.isAdvised() ? latest.advised() : Double.NaN;
      }
    }
  }

  private static void judge(Request request, double given, double use, double price) {
    double standing = Double.isNaN(request.followed) ? given : request.followed;
    request.steps++;
    request.exceeded += use > standing ? 1 : 0;
    request.exceededAsItRan += use > given ? 1 : 0;
    request.saving += (given - standing) * price;
  }

  Map<String, Workload> workloads() {
    return workloads;
  }

  /** The largest change in cost first. */
  private List<Request> advised() {
    return workloads.values().stream()
        .flatMap(workload -> workload.requests.values().stream())
        .filter(Request::isAdvised)
        .sorted(Comparator.comparingDouble(request -> -Math.abs(request.saving)))
        .toList();
  }

  @Override
  public void print(Console console) {
    List<Request> advised = advised();
    if (advised.isEmpty()) {
      return;
    }
    console.result("%nAdvice on requests, followed once a day at the replicas that really ran:");
    Table table =
        new Table("container", "request", "advised", "saving", "steps over it", "as it ran");
    advised.stream()
        .limit(PRINTED)
        .forEach(
            request ->
                table.add(
                    request.pool
                        + " "
                        + request.latest.container()
                        + " "
                        + request.latest.resource(),
                    quantity(request.latest.resource(), request.latest.request()),
                    quantity(request.latest.resource(), request.latest.advised()),
                    Table.money(request.saving),
                    Table.percent((double) request.exceeded / request.steps),
                    Table.percent((double) request.exceededAsItRan / request.steps)));
    table.print(console);
    if (advised.size() > PRINTED) {
      console.result("  summary.json has %d more.", advised.size() - PRINTED);
    }
  }

  /** As a manifest takes it. */
  private static String quantity(String resource, double amount) {
    return resource.equals("cpu")
        ? (long) Math.ceil(1000 * amount - 1e-6) + "m"
        : (long) Math.ceil(amount / (1 << 20)) + "Mi";
  }

  @Override
  public void addTo(ObjectNode summary) {
    ArrayNode list = summary.putArray("advice");
    for (Request request : advised()) {
      RequestAdvice advice = request.latest;
      list.addObject()
          .put("pool", request.pool)
          .put("container", advice.container())
          .put("resource", advice.resource())
          .put("request", advice.request())
          .put("advised", advice.advised())
          .put("saving", request.saving)
          .put("exceeded", (double) request.exceeded / request.steps)
          .put("exceededAsItRan", (double) request.exceededAsItRan / request.steps);
    }
  }
}
