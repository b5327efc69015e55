package dev.tidemark.job.settings;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** A mistake in usage, settings or input. Its message is all that the user needs to see. */
public final class UserError extends RuntimeException {

  public UserError(String message) {
    super(message, null, false, false);
  }

  /** A file that couldn't be read or written. */
  public static UserError of(Path path, IOException cause) {
    String why;
    if (cause instanceof NoSuchFileException) {
      why = "no such file or folder";
    } else if (cause instanceof AccessDeniedException) {
      why = "permission denied";
    } else if (cause instanceof FileAlreadyExistsException) {
      why = "a file is in the way of this folder";
    } else if (cause instanceof EOFException) {
      why = "the file ends too soon; was it cut short?";
    } else {
      why = cause instanceof FileSystemException system ? system.getReason() : cause.getMessage();
    }
    return new UserError(path + ": " + why);
  }
}
