package dev.tidemark.models.spot.allocation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tidemark.models.ForecastFixture;
import dev.tidemark.models.spot.batch.BatchJob;
import dev.tidemark.models.spot.batch.ClassWindowStats;
import dev.tidemark.models.spot.batch.JobClass;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class AllocatorTest {
  private static final JobClass SMALL = new JobClass("small", 1, 2);

  private static InstancePlan plan(
      Allocator allocator, InstanceCatalogue catalogue, int window, List<AllocatorInput> market) {
    long time = window * BatchJob.WINDOW;
    List<AllocatorInput> heard = new ArrayList<>(market);
    heard.add(
        new AllocatorInput.Closed(time, List.of(new ClassWindowStats(SMALL, 50, 300, 20, 1)), 0));
    heard.add(new AllocatorInput.Foreseen(time, "small", 80, 120, false));
    return allocator.close(heard, catalogue, new Annealing()).orElseThrow().plan();
  }

  @Test
  void theSpotShareFollowsTheInterruptionRateAndTheFloorHolds() throws IOException {
    InstanceCatalogue catalogue =
        new InstanceCatalogue(
            List.of(SMALL), InstanceType.DISSERTATION, new CostModel(100, 2, 0.25, 1));
    Allocator allocator = new Allocator();
    List<Long> spot = new ArrayList<>();
    for (double rate : List.of(0.02, 0.5, Double.NaN, 0.02)) {
      InstancePlan plan =
          plan(
              allocator,
              catalogue,
              spot.size(),
              InstanceType.DISSERTATION.stream()
                  .<AllocatorInput>map(
                      offer ->
                          new AllocatorInput.Terms(
                              spot.size() * BatchJob.WINDOW,
                              offer.type(),
                              offer.spotPrice(),
                              Double.NaN,
                              rate))
                  .toList());
      assertThat(plan.slots(0))
          .as("room for the running tasks and the net arrivals")
          .isEqualTo(400);
      spot.add(plan.spotSlots(0));
      allocator = ForecastFixture.copy(allocator, Allocator::write, Allocator::read);
    }
    assertThat(spot).containsExactly(300L, 0L, 0L, 300L);
  }

  @Test
  void aPoolsFreeUnitsAreSpotUntilTheyGrowOldAndAQueueNeedsRoom() {
    InstanceCatalogue catalogue =
        new InstanceCatalogue(
            List.of(SMALL),
            List.of(new InstanceType("own", 4, 16, 1, 0.1, InstanceType.UNLIMITED, 0, "web")),
            new CostModel(100, 2, 0, 1));
    Allocator allocator = new Allocator();
    InstancePlan first =
        plan(
            allocator,
            catalogue,
            0,
            List.of(
                new AllocatorInput.Spare(0, "web", 7), new AllocatorInput.Queue(0, "small", 40)));
    assertThat(List.of(first.spot()[0][0], first.onDemand()[0][0])).containsExactly(7, 103);
    InstancePlan later = plan(allocator, catalogue, 5, List.of());
    assertThat(List.of(later.spot()[0][0], later.onDemand()[0][0])).containsExactly(0, 100);
  }

  @Test
  void theWaitIsErlangs() {
    // Two servers and a load of one: a third of the arrivals wait, each for one service time.
    assertThat(new ClassDemand(new ClassWindowStats(SMALL, 0, 0, 0, 0.1), 10, 10, 0).waitSeconds(2))
        .isCloseTo(90.0 / 3, within(1e-6));
  }
}
