package dev.tidemark.cli.terminal;

import org.apache.commons.lang3.exception.ExceptionUtils;

/**
 * A failure that isn't a mistake in usage, settings or input, and whose message says all there is
 * to say.
 */
public final class CommandFailure extends RuntimeException {

  public CommandFailure(String message) {
    super(message, null, false, false);
  }

  /** The innermost cause, in a line. */
  public static String rootOf(Throwable failure) {
    Throwable root = ExceptionUtils.getRootCause(failure);
    return root.getMessage() == null ? root.toString() : root.getMessage();
  }

  public static CommandFailure outOfHeap() {
    long megabytes = Runtime.getRuntime().maxMemory() >> 20;
    return new CommandFailure(
        "Java ran out of its "
            + megabytes
            + " MiB of heap. Give it more, as in JAVA_OPTS=-Xmx"
            + 2 * megabytes
            + "m.");
  }
}
