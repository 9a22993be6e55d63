package dev.bowyer.sdk;

import java.io.Serializable;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The options that a user gave. */
public final class Options implements Serializable {
  private static final long serialVersionUID = 1;

  private final TreeMap<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final TreeMap<String, SideFile> sideFiles = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /**
   * Creates a set of options. The SDK does this for a query; tests of a decoder can too.
   *
   * @param values by option name
   * @param sideFiles by the name of the option that names each
   */
  public Options(Map<String, String> values, Map<String, SideFile> sideFiles) {
    this.values.putAll(values);
    this.sideFiles.putAll(sideFiles);
  }

  /**
   * Returns an option's value, or else its default.
   *
   * @throws IllegalArgumentException if the option does not accept the given value
   */
  public <T> Optional<T> find(Option<T> option) {
    if (option.isSideFile()) {
      @SuppressWarnings("unchecked") // Only Option.sideFile makes one, and there T is SideFile.
      T file = (T) sideFiles.get(option.name());
      return Optional.ofNullable(file);
    }
    return Optional.ofNullable(values.get(option.name()))
        .or(option::defaultValue)
        .map(option::parse);
  }

  /**
   * Returns the value of an option that has a default or is required.
   *
   * @throws IllegalArgumentException if there is no value, or the option does not accept it
   */
  public <T> T get(Option<T> option) {
    return find(option)
        .orElseThrow(() ->
            new IllegalArgumentException(
                "Option " + option.name() + " is required. It takes " + option.expected() + "."));
  }
}
