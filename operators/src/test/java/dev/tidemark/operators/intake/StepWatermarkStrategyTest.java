package dev.tidemark.operators.intake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.models.series.Sample;
import dev.tidemark.models.series.SeriesKey;
import dev.tidemark.models.series.SeriesMetadata;
import dev.tidemark.operators.records.InputRecord;
import dev.tidemark.operators.records.SourcePosition;
import java.time.Duration;
import java.time.Instant;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.util.clock.ManualClock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StepWatermarkStrategyTest {
  private static final long MINUTE = 60_000;
  private static final long START = Instant.parse("2020-01-01T00:00:00Z").toEpochMilli();
  private static final long YEARS = 3 * 365 * 1440;

  private final ManualClock clock = new ManualClock(1);
  private long wallClock = Long.MAX_VALUE;
  private WatermarkGenerator<InputRecord> generator = generator(Duration.ofMinutes(5));

  /** The minute at which the first open step starts. */
  private long open = -1;

  private boolean idle;

  private final WatermarkOutput output =
      new WatermarkOutput() {
        @Override
        public void emitWatermark(Watermark watermark) {
          open = (watermark.getTimestamp() + 1 - START) / MINUTE;
        }

        @Override
        public void markIdle() {
          idle = true;
        }

        @Override
        public void markActive() {
          idle = false;
        }
      };

  @Test
  void aStepClosesOnceTheLatenessHasPassed() {
    send(0, 2, 5, 10);
    assertThat(open).isEqualTo(5);
    send(11);
    assertThat(open).isEqualTo(10);
  }

  @Test
  void aHeartbeatClosesItsStepsAtOnceButNoneBeforeItsTime() {
    wallClock = START + 21 * MINUTE;
    send(0);
    generator.onEvent(
        new InputRecord.Heartbeat(START + 5 * MINUTE, SourcePosition.line("f", 1)),
        Long.MIN_VALUE,
        output);
    assertThat(open).isEqualTo(5);
    generator.onEvent(
        new InputRecord.Heartbeat(START + 60 * MINUTE, SourcePosition.line("f", 1)),
        Long.MIN_VALUE,
        output);
    assertThat(open).isEqualTo(20);
  }

  @Test
  void oneHostYearsAheadMovesNothing() {
    send(YEARS, 0, 0, 0, 5, 5, 5);
    for (int minute = 10; minute <= 100; minute += 5) {
      send(YEARS + minute, YEARS + minute, YEARS + minute, minute, minute, minute, minute, minute);
    }
    assertThat(open).isEqualTo(95);
  }

  @Test
  void oneHostYearsBehindHoldsNothingBack() {
    for (int minute = 0; minute <= 100; minute += 5) {
      send(minute - YEARS, minute, minute, minute);
    }
    assertThat(open).isEqualTo(95);
  }

  @Test
  void aRealGapIsCrossedWithoutDelayingTheStepAfterIt() {
    send(0, 0, 5, 5, YEARS, YEARS, YEARS + 6);
    assertThat(open).isEqualTo(YEARS + 5);
  }

  @Test
  void samplesSparserThanTheStepStillMoveTime() {
    send(0, 60, 120, 180, 240, 300);
    assertThat(open).isEqualTo(175);
  }

  @Test
  void aFastClockClosesNoStepBeforeItsTime() {
    wallClock = START + 14 * MINUTE;
    send(0, 5, 10, 14, 17);
    assertThat(open).isEqualTo(10);
  }

  @Test
  void aPartitionOfRubbishGoesIdle() {
    for (int i = 0; i < 4; i++) {
      generator.onEvent(
          new InputRecord.Rejected("empty", "", SourcePosition.line("f", 1), ""),
          Long.MIN_VALUE,
          output);
      tick(Duration.ofSeconds(30));
    }
    assertThat(idle).isTrue();
  }

  @Test
  void aWakingPartitionWaitsAMomentForTheOthers() {
    tick(Duration.ZERO);
    tick(Duration.ofMinutes(2));
    send(0, 5, 10, 15);
    assertThat(idle).isFalse();
    assertThat(open).isEqualTo(-1);
    tick(Duration.ofSeconds(3));
    assertThat(open).isEqualTo(10);
  }

  private void tick(Duration time) {
    clock.advanceTime(time);
    generator.onPeriodicEmit(output);
  }

  @ParameterizedTest
  @CsvSource({
    "1, 2, 0",
    "1, 3, 0",
    "1, 6, 0",
    "1, 6, 43",
    "5, 2, 0",
    "5, 6, 45",
    "5, 7, 0",
    "1, 100000, 20"
  })
  void noMinorityOfFastClocksMakesASampleLate(int interval, int fast, int from) {
    SplittableRandom random = new SplittableRandom(1);
    for (int run = 0; run < 20; run++) {
      generator = generator(Duration.ofMinutes(5));
      open = -1;
      int hosts = random.nextInt(3, 30);
      int firstFast = random.nextInt(hosts);
      int fastHosts = random.nextInt(1, (hosts + 1) / 2);
      for (int minute = 4; minute <= 104; minute += interval) {
        for (int host = 0; host < hosts; host++) {
          boolean isFast = minute >= from && Math.floorMod(host - firstFast, hosts) < fastHosts;
          assertThat(open).as("%d of %d hosts", fastHosts, hosts).isLessThanOrEqualTo(minute);
          // A fast host also sends more samples than all the others.
          for (int resource = 0; resource < (isFast ? 40 : 1); resource++) {
            sendFrom("host-" + host, minute + (isFast ? fast : 0));
          }
        }
        if (run % 2 == 0) {
          tick(Duration.ZERO);
          tick(Duration.ZERO);
          tick(Duration.ofSeconds(2));
        }
      }
      assertThat(open).isBetween(100L, 105L);
    }
  }

  @ParameterizedTest
  @CsvSource({"0, 55, 60", "2, 60, 60"})
  void aMajorityThatLeavesIsWaitedForOnlyWhileThereIsMoreToRead(int pause, int soon, int later) {
    for (int minute = 0; minute <= 61; minute++) {
      for (int host = 0; host < (minute < 59 ? 9 : 2); host++) {
        sendFrom("host-" + host, minute);
      }
    }
    sendFrom("host-0", 62);
    tick(Duration.ZERO);
    tick(Duration.ZERO);
    tick(Duration.ofSeconds(pause));
    assertThat(open).isEqualTo(soon);
    LongStream.rangeClosed(63, 68).forEach(minute -> sendFrom("host-0", minute));
    assertThat(open).isGreaterThanOrEqualTo(later);
  }

  @Test
  void aMajorityThatRepeatsItsTimeHoldsNothingBack() {
    for (int minute = 0; minute <= 101; minute++) {
      for (int host = 0; host < 9; host++) {
        sendFrom("host-" + host, host < 7 ? Math.min(minute, 20) : minute);
      }
    }
    assertThat(open).isEqualTo(100);
  }

  @Test
  void entitiesThatReportOnlyOnceStillMoveTime() {
    LongStream.range(0, 1000).forEach(job -> sendFrom("job-" + job, job / 10));
    assertThat(open).isBetween(85L, 95L);
  }

  @ParameterizedTest
  @ValueSource(ints = {20, 0, -1000})
  void aPartitionThatRepeatsAnOldTimeGoesIdleUntilANewOneComes(int repeated) {
    send(0, 5, 10, 15, 20);
    for (int i = 0; i < 8; i++) {
      send(repeated);
      tick(Duration.ofSeconds(30));
    }
    send(repeated);
    assertThat(idle).isTrue();
    send(25);
    assertThat(idle).isFalse();
  }

  private void send(long... minutes) {
    sendFrom("a", minutes);
  }

  private void sendFrom(String entity, long... minutes) {
    for (long minute : minutes) {
      long time = START + minute * MINUTE;
      generator.onEvent(
          new InputRecord.Accepted(
              Sample.of(SeriesKey.entity(entity, "cpu"), time, 1, SeriesMetadata.NONE),
              SourcePosition.line("f", 1)),
          time,
          output);
    }
  }

  @Test
  void afterARestartThePresentIsBelievedWithoutWaitingAStep() {
    wallClock = START + 11 * MINUTE;
    send(11, 11, 11);
    tick(Duration.ZERO);
    assertThat(open).isEqualTo(10);
  }

  @Test
  void aLongStepStillClosesEachWindowOfJobs() {
    generator = generator(Duration.ofHours(1));
    send(0, 30, 60, 60, 60, 76);
    assertThat(open).isEqualTo(75);
  }

  private WatermarkGenerator<InputRecord> generator(Duration step) {
    return new StepWatermarkStrategy(step, Duration.ofSeconds(30), Duration.ofMinutes(1))
        .generator(clock, () -> wallClock, new UnregisteredMetricsGroup());
  }
}
