package dev.tidemark.job.graph;

import static dev.tidemark.job.graph.PipelineRun.DAY;
import static dev.tidemark.job.graph.PipelineRun.HOUR;
import static dev.tidemark.job.graph.PipelineRun.timeOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.job.calendar.CalendarJson;
import dev.tidemark.job.wire.BadRecord;
import dev.tidemark.models.capacity.Decision;
import dev.tidemark.models.series.MemberStatus;
import dev.tidemark.models.series.Sample;
import dev.tidemark.models.series.SeriesKey;
import dev.tidemark.models.series.SeriesMetadata;
import dev.tidemark.operators.records.InputRecord;
import dev.tidemark.operators.records.SourcePosition;
import java.time.Instant;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CalendarTest {
  private static final int LEAD = 3;

  private final SplittableRandom random = new SplittableRandom(1);

  /** From 8 at night to 40 by day, in a pool whose units supply 2. */
  private static double usual(int step) {
    double hour = (double) (step % DAY) / HOUR;
    return 8 + 32 * Math.max(0, Math.min(1, Math.min(hour - 7, 20 - hour) / 2));
  }

  private static Map<String, String> entry(String name, int from, int to, String... fields) {
    Map<String, String> settings = new HashMap<>();
    settings.put("calendar." + name + ".from", Instant.ofEpochMilli(timeOf(from)).toString());
    settings.put("calendar." + name + ".to", Instant.ofEpochMilli(timeOf(to)).toString());
    Arrays.stream(fields)
        .map(field -> field.split("="))
        .forEach(sides -> settings.put("calendar." + name + "." + sides[0], sides[1]));
    return settings;
  }

  /** There is no sample where the demand is NaN. */
  private PipelineRun run(Map<String, String> settings, int steps, IntToDoubleFunction demand)
      throws BadRecord {
    return PipelineRun.of(
        settings,
        steps,
        (step, decisions) ->
            Double.isNaN(demand.applyAsDouble(step))
                ? List.of()
                : List.of(
                    Sample.of(
                        SeriesKey.entity("host", "cpu"),
                        timeOf(step),
                        demand.applyAsDouble(step) * (1 + 0.03 * random.nextGaussian()),
                        new SeriesMetadata(2, "web", Map.of(), MemberStatus.UNKNOWN))));
  }

  private static int serving(PipelineRun run, int step) {
    return run.between(step - LEAD, step).stream().mapToInt(Decision::units).min().orElseThrow();
  }

  private static DoubleSummaryStatistics supplyOverDemand(
      PipelineRun run, int from, int to, IntToDoubleFunction demand) {
    return IntStream.range(from, to)
        .mapToDouble(step -> 2 * serving(run, step) / demand.applyAsDouble(step))
        .summaryStatistics();
  }

  @Test
  void aFactorIsProvidedForAsItsWindowOpensRaisesNoAlarmAndLeavesNoTrace() throws BadRecord {
    int from = 4 * DAY + 12 * HOUR;
    int to = from + 3 * HOUR;
    IntToDoubleFunction demand = step -> usual(step) * (step >= from && step < to ? 5 : 1);
    PipelineRun unannounced = run(Map.of(), 6 * DAY, demand);
    PipelineRun run =
        run(
            entry("launch", from, to, "factor=5", "by=ops", "reason=spring range"),
            6 * DAY,
            demand);

    assertThat(supplyOverDemand(unannounced, from, to, demand).getMin()).isLessThan(0.3);
    assertThat(unannounced.anomalies()).isNotEmpty();
    assertThat(supplyOverDemand(run, from, to, demand).getMin()).isGreaterThan(1);
    assertThat(supplyOverDemand(run, from, to, demand).getAverage()).isLessThan(1.2);
    assertThat(
            List.of(
                supplyOverDemand(run, to + HOUR, to + 3 * HOUR, demand),
                supplyOverDemand(run, from + DAY, to + DAY, demand)))
        .allSatisfy(after -> assertThat(after.getMax()).isLessThan(1.3));
    assertThat(run.anomalies()).isEmpty();
    assertThat(run.between(from - LEAD, from).get(0).reason())
        .endsWith(
            "the calendar entry launch (ops: spring range) expects 5 times the usual from 12:00 UTC");
    assertThat(run.between(to, to + 1).get(0).reason()).doesNotContain("calendar");
  }

  @Test
  void anAnnouncedRiseThatIsLateStillFindsItsUnitsAndOneThatIsLargerGetsMore() throws BadRecord {
    int from = 2 * DAY + 11 * HOUR;
    IntToDoubleFunction demand =
        step -> usual(step) * (step < from + HOUR ? 1 : step < from + 2 * HOUR ? 2 : 4);
    PipelineRun run =
        run(entry("launch", from, from + 5 * HOUR, "factor=2"), from + 5 * HOUR, demand);

    assertThat(supplyOverDemand(run, from, from + 2 * HOUR, demand).getMin()).isGreaterThan(1);
    assertThat(supplyOverDemand(run, from + 2 * HOUR + LEAD, from + 5 * HOUR, demand).getMin())
        .isGreaterThan(1);
  }

  @Test
  void demandThatHasAlreadyRisenIsNotScaledAgain() throws BadRecord {
    int from = 2 * DAY + 12 * HOUR;
    IntToDoubleFunction early = step -> usual(step) * (step >= from - 6 ? 10 : 1);
    PipelineRun young = run(entry("launch", -HOUR, DAY, "factor=5"), 3 * HOUR, step -> 100);

    assertThat(
            supplyOverDemand(
                    run(entry("launch", from, from + HOUR, "factor=10"), from + HOUR, early),
                    from,
                    from + HOUR,
                    early)
                .getMax())
        .isBetween(1.0, 2.5);
    assertThat(young.last().units()).isBetween(50, 75);
  }

  @Test
  void aSurpriseInOneWindowIsNotCarriedIntoAnother() throws BadRecord {
    int from = 2 * DAY + 12 * HOUR;
    Map<String, String> settings = entry("maintenance", from, from + HOUR, "factor=0");
    settings.putAll(entry("day", 2 * DAY, 3 * DAY, "event=holiday"));

    assertThat(
            supplyOverDemand(
                    run(settings, 3 * DAY, CalendarTest::usual),
                    from,
                    from + 3 * HOUR,
                    CalendarTest::usual)
                .getMax())
        .isLessThan(3);
  }

  @Test
  void anOutageWithinAWindowIsHeldThrough() throws BadRecord {
    int from = 2 * DAY + 12 * HOUR;
    PipelineRun run =
        run(
            entry("day", 2 * DAY, 3 * DAY, "event=holiday"),
            3 * DAY,
            step -> step >= from && step < from + HOUR ? 1 : usual(step));

    assertThat(supplyOverDemand(run, from + HOUR, from + HOUR + LEAD, CalendarTest::usual).getMin())
        .isGreaterThan(1);
  }

  @Test
  void aPoolFollowsAnEntryThatMatchesAllItsMembers() throws BadRecord {
    PipelineRun run =
        run(
            entry("launch", DAY + HOUR, 2 * DAY, "factor=3", "match=ho*"),
            DAY + 2 * HOUR,
            step -> 20);

    assertThat(serving(run, DAY + HOUR)).isBetween(30, 40);
  }

  @Test
  void anEventIsLearnedFromItsFirstWindow() throws BadRecord {
    int first = 2 * DAY + 10 * HOUR;
    int second = 4 * DAY + 14 * HOUR;
    Map<String, String> settings = entry("one", first, first + 2 * HOUR, "event=sale");
    settings.putAll(entry("two", second, second + 2 * HOUR, "event=sale"));
    IntToDoubleFunction demand =
        step ->
            usual(step)
                * IntStream.of(step - first, step - second)
                    .mapToDouble(age -> age < 0 || age >= 2 * HOUR ? 1 : age < HOUR ? 4 : 2)
                    .max()
                    .orElseThrow();
    PipelineRun run = run(settings, 5 * DAY, demand);

    assertThat(supplyOverDemand(run, first, first + 1, demand).getMin()).isLessThan(0.4);
    assertThat(supplyOverDemand(run, first + LEAD, first + 2 * HOUR, demand).getMin())
        .isGreaterThan(1);
    assertThat(supplyOverDemand(run, second, second + 2 * HOUR, demand).getMin()).isGreaterThan(1);
    assertThat(supplyOverDemand(run, second, second + HOUR, demand).getAverage()).isLessThan(1.7);
    assertThat(run.anomalies()).isEmpty();
  }

  /** The run starts on 3 March 2025. Ireland's next holiday is Monday the 17th. */
  @Test
  void aPublicHolidayRaisesNoAlarmAndDoesNotSpoilTheNextMorning() throws BadRecord {
    IntToDoubleFunction demand = step -> step / DAY == 14 ? 8 : usual(step);
    PipelineRun run =
        run(Map.of("calendar.ireland.holidays", "IE", "horizons", "5m"), 16 * DAY, demand);

    assertThat(run.decisions())
        .filteredOn(decision -> decision.reason().contains("announces the event holiday for IE"))
        .extracting(Decision::time)
        .hasSize(DAY + LEAD)
        .startsWith(timeOf(14 * DAY - LEAD));
    assertThat(
            supplyOverDemand(run, 14 * DAY + 11 * HOUR, 14 * DAY + 17 * HOUR, demand).getAverage())
        .isLessThan(2);
    assertThat(supplyOverDemand(run, 15 * DAY + 6 * HOUR, 15 * DAY + 11 * HOUR, demand).getMin())
        .isGreaterThan(0.95);
    assertThat(run.anomalies()).isEmpty();
  }

  @Test
  void limitsReplaceThePoolsOwnAndHoldWhileNoMemberReports() throws BadRecord {
    Map<String, String> settings = entry("ready", 100, 130, "min=50");
    settings.putAll(entry("incident", 110, 120, "min=3", "max=3"));
    settings.putAll(entry("other", 0, 200, "min=99", "match=db"));
    settings.put("capacity.max", "30");
    PipelineRun run = run(settings, 150, step -> step >= 105 && step < 115 ? Double.NaN : 10);

    assertThat(run.between(100 - LEAD, 109))
        .extracting(Decision::units)
        .hasSize(12)
        .containsOnly(50);
    assertThat(run.between(109, 120))
        .hasSize(11)
        .allMatch(
            decision ->
                decision.units() == 3 && decision.reason().contains("incident pins the pool at 3"));
    assertThat(run.between(120, 130)).extracting(Decision::units).containsOnly(50);
    assertThat(List.of(run.between(90, 100 - LEAD), run.between(140, 150)))
        .allSatisfy(
            outside ->
                assertThat(outside).isNotEmpty().allMatch(decision -> decision.units() < 10));
  }

  @Test
  void aStricterSlaTakesMoreUnits() throws BadRecord {
    PipelineRun run = run(entry("audit", 2 * DAY, 3 * DAY, "sla=0.9999"), 3 * DAY, step -> 200);

    assertThat(supplyOverDemand(run, 2 * DAY, 3 * DAY, step -> 200).getAverage())
        .isGreaterThan(
            0.02 + supplyOverDemand(run, DAY + DAY / 2, 2 * DAY, step -> 200).getAverage());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{'name':'a','from':'2026-03-02T09:00Z','min':1} | needs a from, and a later to",
        "{'name':'a','from':'2026-03-02T09:00Z','to':'2026-03-02T10:00Z'} | does nothing",
        "{'name':'a','from':'2026-03-02 09:00','to':'2026-03-02T10:00Z','min':1} | a time with its offset",
        "{'name':'a','holidays':'US','min':3,'max':2} | a min above its max",
        "{'name':'a','holidays':'XX'} | the code of a country",
        "{'name':'a','holidays':'DE-XX'} | one of the regions BB",
        "{'name':'a','holidays':'US','facter':2} | no field",
        "{'name':'a','holidays':'US','match':['web']} | one text or number",
        "{'name':'a.b','remove':true} | name has up to 100"
      })
  void aBadEntryIsRejectedWithItsCause(String record, String cause) {
    assertThat(
            CalendarJson.read(
                record.replace('\'', '"').getBytes(UTF_8), SourcePosition.line("test", 1)))
        .isInstanceOfSatisfying(
            InputRecord.Rejected.class, rejected -> assertThat(rejected.reason()).contains(cause));
  }
}
