package dev.bowyer.hdf5.table;

import dev.bowyer.hdf5.file.Hdf5File;
import dev.bowyer.hdf5.file.Hdf5Object;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Suggests existing paths that are similar to a requested one. */
final class PathSuggestions {
  static final String TREE_VIEW_HINT = "Set view=tree to list the objects in the file.";

  private static final int MAX_SEARCHED_LINK_COUNT = 20_000;
  private static final int MAX_SUGGESTION_COUNT = 5;
  private static final int MAX_COMPARED_LENGTH = 200;

  private PathSuggestions() {}

  /** Returns the last sentences of an error message about {@code requestedPath}. */
  static String formatHint(Hdf5File file, String requestedPath, Predicate<Hdf5Object> isCandidate) {
    String suggestions =
        file.walkLinks()
            .limit(MAX_SEARCHED_LINK_COUNT)
            .filter(entry -> entry.object() != null && isCandidate.test(entry.object()))
            .map(entry -> Map.entry(entry.path(), computeDistance(requestedPath, entry.path())))
            .sorted(Map.Entry.comparingByValue())
            .limit(MAX_SUGGESTION_COUNT)
            .map(Map.Entry::getKey)
            .collect(Collectors.joining(", "));
    return (suggestions.isEmpty() ? "" : "Similar paths: " + suggestions + ". ") + TREE_VIEW_HINT;
  }

  /** Gives the last component extra weight, so that the same name in another group ranks high. */
  private static int computeDistance(String requestedPath, String path) {
    return path.startsWith(requestedPath + "/")
        ? 0
        : computeEditDistance(requestedPath, path)
            + 2 * computeEditDistance(getLastComponent(requestedPath), getLastComponent(path));
  }

  private static String getLastComponent(String path) {
    return path.substring(path.lastIndexOf('/'));
  }

  private static int computeEditDistance(String left, String right) {
    return LevenshteinDistance.getDefaultInstance()
        .apply(normalizePath(left), normalizePath(right));
  }

  private static String normalizePath(String path) {
    return path.substring(Math.max(0, path.length() - MAX_COMPARED_LENGTH))
        .toLowerCase(Locale.ROOT);
  }
}
