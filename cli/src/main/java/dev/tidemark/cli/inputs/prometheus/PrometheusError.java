package dev.tidemark.cli.inputs.prometheus;

import static java.util.Objects.requireNonNull;

import dev.tidemark.cli.terminal.CommandFailure;
import dev.tidemark.job.settings.UserError;
import dev.tidemark.models.series.DisplayFormat;
import java.time.Duration;

/** A request that Prometheus didn't answer with a result. */
final class PrometheusError extends RuntimeException {

  static final Duration NO_WISH = Duration.ofSeconds(-1);

  enum Remedy {
    WAIT,
    ASK_FOR_LESS,
    CHANGE_OPTIONS
  }

  final Remedy remedy;

  /** The time before the next try, by the server's wish; negative if it has none. */
  final Duration retryAfter;

  PrometheusError(Remedy remedy, String message) {
    this(remedy, message, NO_WISH);
  }

  PrometheusError(Remedy remedy, String message, Duration retryAfter) {
    super(message, null, false, false);
    this.remedy = remedy;
    this.retryAfter = retryAfter;
  }

  RuntimeException fatal() {
    String message = DisplayFormat.printable(requireNonNull(getMessage()));
    return remedy == Remedy.CHANGE_OPTIONS ? new UserError(message) : new CommandFailure(message);
  }
}
