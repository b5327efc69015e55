package dev.tidemark.models.series.synthetic;

/** One ingredient of a workload. Times are hours since a local Monday's midnight. */
interface LoadComponent {
  /** The mean over the next step, which starts where the last one ended. */
  double next(double start, double length);
}
