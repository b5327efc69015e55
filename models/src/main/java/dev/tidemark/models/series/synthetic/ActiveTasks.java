package dev.tidemark.models.series.synthetic;

import java.util.ArrayList;
import java.util.List;

/** Work in progress: each task adds its size for as long as it runs. */
final class ActiveTasks {
  private final List<Task> running = new ArrayList<>();

  private record Task(double start, double end, double size) {}

  void add(double start, double duration, double size) {
    running.add(new Task(start, start + duration, size));
  }

  double mean(double start, double length) {
    double sum = 0;
    for (Task task : running) {
      sum +=
          task.size * Math.max(0, Math.min(task.end, start + length) - Math.max(task.start, start));
    }
    running.removeIf(task -> task.end <= start + length);
    return sum / length;
  }
}
