package dev.tidemark.job.settings;

import java.time.Duration;
import java.time.Instant;
import java.util.function.Function;

/**
 * One setting. A {@code NAME} or {@code RESOURCE} in its key stands for a name of the user's
 * choice.
 *
 * @param fallback the default, as a user would type it; empty if it is worked out, or there is none
 * @param parser throws IllegalArgumentException with what was expected
 */
public record Setting<T>(String key, String fallback, Function<String, T> parser, String meaning) {
  static final String NAME = "NAME";

  /** This setting, for one name. */
  public Setting<T> of(String name) {
    return new Setting<>(key.replace(NAME, name), fallback, parser, meaning);
  }

  /** This setting, for one item of a list under one name. */
  Setting<T> of(String name, String item) {
    return new Setting<>(key.replace("ITEM", item), fallback, parser, meaning).of(name);
  }

  boolean matches(String given) {
    return given.matches(
        key.replace(".", "\\.")
            .replace(NAME, "[\\w-]+")
            .replace("ITEM", "[\\w-]+")
            .replace("RESOURCE", ".+"));
  }

  /** A command's option, read as the settings' durations are. */
  public static Duration durationOption(String option, String text, String most) {
    return parseOption(option, text, Parsers.duration("0", most));
  }

  /** A command's option, read as the settings' times are. */
  public static Instant timeOption(String option, String text) {
    return parseOption(option, text, Parsers::instant);
  }

  private static <T> T parseOption(String option, String text, Function<String, T> parser) {
    try {
      return parser.apply(text.strip());
    } catch (IllegalArgumentException e) {
      throw new UserError(option + ": " + e.getMessage());
    }
  }

  T parse(String text) {
    try {
      return parser.apply(text.strip());
    } catch (IllegalArgumentException e) {
      throw new UserError("Setting " + key + ": " + e.getMessage());
    }
  }
}
