package dev.tidemark.models.forecast.features;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AnalogSearchTest {
  private static final int[] PROBES = {0, 0, 1, 2, 3, 5, 7, 10, 14};

  private record Match(int lag, float distance) {}

  @Test
  void itFindsWhatAnExhaustiveSearchDoes() {
    Random random = new Random(1);
    AnalogSearch search = new AnalogSearch();
    for (int size : new int[] {2016, 1, 4, 5, 30, 52, 53, 168, 1000, 2016}) {
      History history = new History();
      for (int step = 0; step < size; step++) {
        // Whole numbers make many equal distances, of which the latest must win.
        if (step == size - 1 || random.nextInt(50) > 0) {
          history.add(step, random.nextInt(20), 0);
        }
      }
      search.load(history, size - 1, size);

      Analogs found = search.find(3).recent();

      List<Match> expected = exhaustively(history, size);
      assertThat(found.bestLag())
          .isEqualByComparingTo(expected.isEmpty() ? Float.NaN : expected.get(0).lag);
      assertThat(found.farthest())
          .isEqualByComparingTo(
              expected.isEmpty() ? Float.NaN : expected.get(expected.size() - 1).distance / 8);
    }
  }

  private static List<Match> exhaustively(History history, int size) {
    Comparator<Match> order =
        Comparator.comparingDouble(Match::distance).thenComparingInt(Match::lag);
    List<Match> bestOfBlocks = new ArrayList<>();
    for (int first = 4; first < size; first += 6) {
      IntStream.range(first, Math.min(size, first + 6))
          .mapToObj(lag -> new Match(lag, distance(history, size, lag)))
          .filter(match -> !Float.isNaN(match.distance))
          .min(order)
          .ifPresent(bestOfBlocks::add);
    }
    return bestOfBlocks.stream().sorted(order).limit(12).toList();
  }

  private static float distance(History history, int size, int lag) {
    float sum = 0;
    for (int probe : PROBES) {
      float present = history.get(size - 1 - probe);
      if (2 * probe < size - 4 && !Float.isNaN(present)) {
        sum += Math.abs(history.get(size - 1 - lag - probe) - present);
      }
    }
    return sum;
  }
}
