package dev.tidemark.models.spot.profile;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.IntStream;

/** Ward's hierarchical clustering from any distances, by the nearest-neighbour chain. */
final class WardClustering {
  private final int size;
  private final List<Merge> merges = new ArrayList<>();

  private record Merge(int kept, int absorbed, double height) {}

  /** Takes time and memory in the square of the size. */
  WardClustering(int size, ToDoubleBiFunction<Integer, Integer> distance) {
    this.size = size;
    double[][] squares = new double[size][size];
    for (int first = 0; first < size; first++) {
      for (int second = 0; second < first; second++) {
        squares[first][second] = Math.pow(distance.applyAsDouble(first, second), 2);
        squares[second][first] = squares[first][second];
      }
    }
    int[] members = new int[size];
    Arrays.fill(members, 1);
    Deque<Integer> chain = new ArrayDeque<>();
    while (merges.size() < size - 1) {
      int tip =
          chain.isEmpty()
              ? IntStream.range(0, size).filter(i -> members[i] > 0).findFirst().orElseThrow()
              : chain.pop();
      int previous = chain.isEmpty() ? -1 : chain.element();
      int nearest = previous;
      for (int other = 0; other < size; other++) {
        if (other != tip
            && members[other] > 0
            && (nearest < 0 || squares[tip][other] < squares[tip][nearest])) {
          nearest = other;
        }
      }
      if (nearest == previous) {
        merge(chain.pop(), tip, squares, members);
      } else {
        chain.push(tip);
        chain.push(nearest);
      }
    }
    merges.sort(Comparator.comparingDouble(Merge::height));
  }

  /** The update of Lance and Williams. */
  private void merge(int kept, int absorbed, double[][] squares, int[] members) {
    double height = squares[kept][absorbed];
    merges.add(new Merge(kept, absorbed, height));
    for (int other = 0; other < size; other++) {
      squares[kept][other] =
          ((members[kept] + members[other]) * squares[kept][other]
                  + (members[absorbed] + members[other]) * squares[absorbed][other]
                  - members[other] * height)
              / (members[kept] + members[absorbed] + members[other]);
      squares[other][kept] = squares[kept][other];
    }
    members[kept] += members[absorbed];
    members[absorbed] = 0;
  }

  /** The points of each of so many clusters. */
  List<int[]> cut(int clusters) {
    int[] labels = IntStream.range(0, size).toArray();
    for (Merge merge : merges.subList(0, Math.max(0, size - clusters))) {
      int from = labels[merge.absorbed];
      int to = labels[merge.kept];
      Arrays.setAll(labels, i -> labels[i] == from ? to : labels[i]);
    }
    return Arrays.stream(labels)
        .distinct()
        .mapToObj(label -> IntStream.range(0, size).filter(i -> labels[i] == label).toArray())
        .toList();
  }
}
