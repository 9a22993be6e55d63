package dev.bowyer.hdf5.table;

import static dev.bowyer.hdf5.table.DatasetInspector.withPathInError;

import dev.bowyer.hdf5.file.Hdf5File;
import dev.bowyer.sdk.BadFileException;
import java.util.List;
import java.util.stream.Stream;

/** Finds the paths in one file that match a wildcard. */
record WildcardExpander(Hdf5File file, DatasetInspector inspector) {
  private static final int MAX_MATCH_COUNT = 200_000;

  /** Returns the matches of the path whose components are {@code patterns}. */
  List<String> expandWildcard(List<String> patterns) {
    List<String> paths = List.of("/");
    for (String pattern : patterns) {
      paths =
          paths.stream()
              .flatMap(path ->
                  findMatchingNames(path, pattern).map(name -> Hdf5File.joinPath(path, name)))
              .limit(MAX_MATCH_COUNT + 1)
              .toList();
      if (paths.size() > MAX_MATCH_COUNT) {
        throw new BadFileException(
            "The wildcard /%s exceeds the limit of %d matches. Use a narrower wildcard."
                .formatted(String.join("/", patterns), MAX_MATCH_COUNT));
      }
    }
    return paths;
  }

  private Stream<String> findMatchingNames(String groupPath, String pattern) {
    return withPathInError(
            groupPath, () -> file.findObject(file.getRoot(), groupPath).map(file::getLinks))
        .stream()
        .flatMap(links -> links.entrySet().stream())
        .filter(link -> NamePattern.matches(pattern, Netcdf.toVariableName(link.getKey())))
        .filter(link ->
            !NamePattern.containsWildcard(pattern) || inspector.checkInternalLink(groupPath, link))
        .map(link -> Netcdf.toVariableName(link.getKey()))
        .distinct();
  }
}
