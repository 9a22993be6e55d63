package dev.bowyer.sdk;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Declares an option. Names, and the values of flags and choices, ignore letter case.
 *
 * @param <T> the type of its value
 */
public final class Option<T> {
  private final String name;
  private final String description;
  private final String expected;
  private final @Nullable Function<String, T> parser;
  private final @Nullable String defaultValue;

  private Option(
      String name,
      String description,
      String expected,
      @Nullable Function<String, T> parser,
      @Nullable String defaultValue) {
    this.name = name;
    this.description = description;
    this.expected = expected;
    this.parser = parser;
    this.defaultValue = defaultValue;
  }

  /**
   * Declares an option of any type.
   *
   * @param expected completes the sentence "It takes ..."
   * @param parser throws {@link IllegalArgumentException} for a value that it does not accept
   */
  public static <T> Option<T> of(
      String name, String description, String expected, Function<String, T> parser) {
    return new Option<>(name, description, expected, parser, null);
  }

  /** Declares an option that accepts any text. */
  public static Option<String> text(String name, String description) {
    return of(name, description, "text", value -> value);
  }

  /** Declares an option that is {@code true} or, by default, {@code false}. */
  public static Option<Boolean> flag(String name, String description) {
    List<String> values = List.of("true", "false");
    return of(
            name, description, "true or false", value -> matchChoice(values, value).equals("true"))
        .withDefault("false");
  }

  /** Declares an option that accepts an integer from {@code min} to {@code max}. */
  public static Option<Long> integer(String name, String description, long min, long max) {
    return of(
        name,
        description,
        "a whole number from " + min + " to " + max,
        text -> {
          long value = Long.parseLong(text.strip());
          if (value < min || value > max) {
            throw new IllegalArgumentException();
          }
          return value;
        });
  }

  /** Declares an option that accepts one of {@code choices}, and gives it as it is spelled here. */
  public static Option<String> choice(String name, String description, String... choices) {
    List<String> values = List.of(choices);
    return of(
        name,
        description,
        "one of " + String.join(", ", values),
        text -> matchChoice(values, text));
  }

  /** Declares an option that names a file of up to 16 MiB, on any Hadoop file system. */
  public static Option<SideFile> sideFile(String name, String description) {
    return new Option<>(name, description, "the path of a file", null, null);
  }

  /** Returns this option with a default, written as a user would write it. A side file has none. */
  public Option<T> withDefault(String value) {
    if (isSideFile()) {
      throw new IllegalArgumentException(
          "Option " + name + " names a file, so it has no default. Use Options.find instead.");
    }
    return new Option<>(name, description, expected, parser, value);
  }

  /** Returns the name. */
  public String name() {
    return name;
  }

  /** Returns what the option is for. */
  public String description() {
    return description;
  }

  /** Returns a description of the accepted values. */
  public String expected() {
    return expected;
  }

  /** Returns the default, as a user would write it. */
  public Optional<String> defaultValue() {
    return Optional.ofNullable(defaultValue);
  }

  /** Returns whether the value is the path of a {@link SideFile}. */
  public boolean isSideFile() {
    return parser == null;
  }

  T parse(String text) {
    try {
      return Optional.ofNullable(parser).orElseThrow().apply(text);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "Option " + name + " is '" + text + "'. It takes " + expected + ".");
    }
  }

  private static String matchChoice(List<String> choices, String text) {
    String normalized = text.strip().toLowerCase(Locale.ROOT);
    return choices.stream()
        .filter(choice -> choice.toLowerCase(Locale.ROOT).equals(normalized))
        .findFirst()
        .orElseThrow(IllegalArgumentException::new);
  }
}
