package dev.bowyer.hdf5.column;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Assigns column names that are unique under Spark's case-insensitive comparison. */
public final class ColumnNames {
  private ColumnNames() {}

  /**
   * Names each column after the last component of its path. Names that collide get earlier
   * components as a prefix ({@code left_x}, {@code right_x}), and names that still collide get a
   * numeric suffix ({@code T}, {@code t_2}).
   *
   * @param orderedCount the number of leading paths whose order the options define. The others get
   *     their suffixes in sorted order, so that their order in a file does not matter.
   */
  public static List<String> assignUniqueNames(List<List<String>> paths, int orderedCount) {
    List<String> names = new ArrayList<>(Collections.nCopies(paths.size(), ""));
    List<Integer> pendingIndices = IntStream.range(0, paths.size()).boxed().toList();
    for (int componentCount = 1; !pendingIndices.isEmpty(); componentCount++) {
      Map<String, List<Integer>> indicesByName = new HashMap<>();
      for (int i : pendingIndices) {
        List<String> path = paths.get(i);
        names.set(
            i,
            String.join("_", path.subList(Math.max(0, path.size() - componentCount), path.size())));
        indicesByName.computeIfAbsent(foldCase(names.get(i)), name -> new ArrayList<>()).add(i);
      }
      pendingIndices =
          indicesByName.values().stream()
              .filter(indices ->
                  indices.stream()
                          .map(i -> foldCase(String.join("/", paths.get(i))))
                          .distinct()
                          .count()
                      > 1)
              .flatMap(List::stream)
              .filter(i -> names.get(i).length() < String.join("_", paths.get(i)).length())
              .toList();
    }
    return addNumericSuffixes(names, orderedCount);
  }

  private static List<String> addNumericSuffixes(List<String> names, int orderedCount) {
    Set<String> usedNames =
        names.stream().map(ColumnNames::foldCase).collect(Collectors.toCollection(HashSet::new));
    Map<String, Integer> lastSuffixByName = new HashMap<>();
    List<String> uniqueNames = new ArrayList<>(names);
    List<Integer> indices = new ArrayList<>(IntStream.range(0, names.size()).boxed().toList());
    indices.subList(orderedCount, names.size()).sort(Comparator.comparing(names::get));
    for (int index : indices) {
      String name = names.get(index);
      String uniqueName = name;
      if (lastSuffixByName.putIfAbsent(foldCase(name), 1) != null) {
        do {
          uniqueName = name + "_" + lastSuffixByName.merge(foldCase(name), 1, Integer::sum);
        } while (!usedNames.add(foldCase(uniqueName)));
      }
      uniqueNames.set(index, uniqueName);
    }
    return uniqueNames;
  }

  private static String foldCase(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
