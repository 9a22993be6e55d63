package dev.bowyer.hdf5.table;

import java.util.List;
import java.util.stream.Stream;

/**
 * The identity of a column.
 *
 * @param id identifies it across files and wildcard matches: an absolute path, a path that starts
 *     with "./" and is relative to each match, or the name of a generated column
 * @param names the path components from which its name is derived
 */
record ColumnPath(String id, List<String> names) {
  static ColumnPath ofGenerated(String name) {
    return new ColumnPath(name, List.of(name));
  }

  static ColumnPath ofDataset(boolean isRelative, List<String> names) {
    return new ColumnPath((isRelative ? "./" : "/") + String.join("/", names), names);
  }

  /** Returns the path of a member of this compound. */
  ColumnPath resolveMember(String name) {
    return new ColumnPath(id + "/" + name, Stream.concat(names.stream(), Stream.of(name)).toList());
  }
}
