package dev.tidemark.cli.prometheus;

import static java.util.Objects.requireNonNull;

import dev.tidemark.cli.terminal.Failure;
import dev.tidemark.job.settings.UserError;
import dev.tidemark.models.series.Words;
import java.time.Duration;

/** A request that Prometheus didn't answer with a result. */
final class PrometheusError extends Exception {
  private static final long serialVersionUID = 1;

  enum Remedy {
    WAIT,
    ASK_FOR_LESS,
    CHANGE_OPTIONS
  }

  final Remedy remedy;

  /** The least time before the next try, by the server's wish. */
  final Duration retryAfter;

  PrometheusError(Remedy remedy, String message) {
    this(remedy, message, Duration.ZERO);
  }

  PrometheusError(Remedy remedy, String message, Duration retryAfter) {
    super(message, null, false, false);
    this.remedy = remedy;
    this.retryAfter = retryAfter;
  }

  RuntimeException fatal() {
    String message = Words.printable(requireNonNull(getMessage()));
    return remedy == Remedy.CHANGE_OPTIONS ? new UserError(message) : new Failure(message);
  }
}
