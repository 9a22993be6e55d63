package dev.bowyer.sdk.internal.options;

import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.LevenshteinDistance;

/**
 * Rejects option names that look like misspellings. Other unknown names are accepted, as Spark,
 * Hadoop and catalogs add options of their own.
 */
public final class OptionNameValidator {
  private static final List<String> SPARK_OPTIONS =
      List.of(
          "path",
          "paths",
          "basePath",
          "pathGlobFilter",
          "recursiveFileLookup",
          "modifiedBefore",
          "modifiedAfter",
          "timeZone",
          "ignoreCorruptFiles",
          "ignoreMissingFiles",
          "maxFilesPerTrigger",
          "maxBytesPerTrigger",
          "latestFirst",
          "fileNameOnly",
          "maxFileAge",
          "maxCachedFiles",
          "cleanSource",
          "sourceArchiveDir");

  private OptionNameValidator() {}

  static void validateNames(Collection<String> given, List<String> declared) {
    List<String> known = Stream.concat(declared.stream(), SPARK_OPTIONS.stream()).toList();
    for (String name : given) {
      if (name.contains(".") || known.stream().anyMatch(name::equalsIgnoreCase)) {
        continue;
      }
      findSimilarName(name, known)
          .ifPresent(suggestion -> {
            throw new IllegalArgumentException(
                "There is no option " + name + ". Did you mean " + suggestion + "?");
          });
    }
  }

  /** Returns the known name of which {@code name} is probably a misspelling. */
  public static Optional<String> findSimilarName(String name, List<String> known) {
    return known.stream()
        .filter(candidate -> isSimilar(normalizeName(name), normalizeName(candidate)))
        .min(
            Comparator.comparingInt(
                candidate -> computeDistance(normalizeName(name), normalizeName(candidate))));
  }

  private static boolean isSimilar(String given, String known) {
    int distance = computeDistance(given, known);
    // A transposition counts as two edits, which exceeds the limit for a short name.
    boolean transposed =
        Arrays.equals(given.chars().sorted().toArray(), known.chars().sorted().toArray());
    return distance <= (known.length() > 6 || transposed ? 2 : 1);
  }

  private static int computeDistance(String left, String right) {
    return LevenshteinDistance.getDefaultInstance().apply(left, right);
  }

  private static String normalizeName(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[-_\\s]", "");
  }
}
