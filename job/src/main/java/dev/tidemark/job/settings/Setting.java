package dev.tidemark.job.settings;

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

  /** A command's option, read as a setting is. */
  public static <T> T option(String option, String text, Function<String, T> parser) {
    try {
      return parser.apply(text.strip());
    } catch (IllegalArgumentException e) {
      throw new UserError(option + ": " + e.getMessage());
    }
  }

  T parse(String text) {
    return option("Setting " + key, text, parser);
  }
}
