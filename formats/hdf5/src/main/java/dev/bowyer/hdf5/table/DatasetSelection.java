package dev.bowyer.hdf5.table;

import dev.bowyer.hdf5.file.Hdf5File;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The parsed options {@code group} and {@code dataset}, independent of any file.
 *
 * @param wildcardPrefix the path components up to the last one with a wildcard, or an empty list
 * @param targets empty if the only dataset of the file is selected
 * @param isGroup whether the single target is a group whose datasets are the columns
 */
public record DatasetSelection(List<String> wildcardPrefix, List<Target> targets, boolean isGroup) {
  /**
   * A path that is relative to each match of the wildcard prefix, or to the root group.
   *
   * @param trailingSpace the whitespace after the path, which is ignored unless the name has it
   */
  record Target(boolean relativeToMatch, List<String> names, String trailingSpace) {}

  public static DatasetSelection of(Optional<String> group, List<String> datasets) {
    List<String> paths =
        datasets.isEmpty()
            ? group.stream().toList()
            : datasets.stream()
                .map(path -> path.startsWith("/") ? path : group.orElse("") + "/" + path)
                .toList();
    List<String> wildcardPrefix = List.of();
    List<Target> targets = new ArrayList<>();
    for (String path : paths) {
      List<String> names = Hdf5File.splitPath(path.stripTrailing());
      int prefixLength = names.size();
      while (prefixLength > 0 && !NamePattern.containsWildcard(names.get(prefixLength - 1))) {
        prefixLength--;
      }
      if (prefixLength > 0) {
        if (!wildcardPrefix.isEmpty() && !wildcardPrefix.equals(names.subList(0, prefixLength))) {
          throw new IllegalArgumentException(
              "Invalid wildcards in option dataset: /%s and %s. Expected paths that are identical up to their last wildcard."
                  .formatted(String.join("/", wildcardPrefix), path));
        }
        wildcardPrefix = names.subList(0, prefixLength);
      }
      targets.add(
          new Target(
              prefixLength > 0,
              names.stream().skip(prefixLength).map(NamePattern::unescape).toList(),
              path.substring(path.stripTrailing().length())));
    }
    return new DatasetSelection(wildcardPrefix, targets, datasets.isEmpty() && group.isPresent());
  }

  boolean hasWildcard() {
    return !wildcardPrefix.isEmpty();
  }
}
