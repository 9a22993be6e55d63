package dev.bowyer.sdk.internal.spark.schema;

import static java.util.stream.Collectors.toSet;

import dev.bowyer.sdk.FormatReader;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Finds the field of one struct that corresponds to each field of another. */
public final class FieldMatcher {
  public static final int ABSENT = -1;

  private FieldMatcher() {}

  /**
   * Returns the index in {@code file} of each field of {@code table}, or {@link #ABSENT}. Fields
   * match by id if both have one, else by exact name, else by a unique case-insensitive name.
   */
  public static int[] matchFields(StructType table, StructType file) {
    int[] indices = new int[table.size()];
    Arrays.fill(indices, ABSENT);
    matchByKey(table, file, indices, FieldMatcher::getId);
    matchByKey(table, file, indices, StructField::name);
    matchByKey(table, file, indices, field -> field.name().toLowerCase(Locale.ROOT));
    return indices;
  }

  static @Nullable String getId(StructField field) {
    return getMetadata(field, FormatReader.FIELD_ID_KEY);
  }

  static @Nullable String getMetadata(StructField field, String key) {
    return field.metadata().contains(key) ? field.metadata().getString(key) : null;
  }

  /** Pairs the unmatched fields whose key is unique among the unmatched fields of each side. */
  private static void matchByKey(
      StructType table,
      StructType file,
      int[] indices,
      Function<StructField, @Nullable String> key) {
    Set<Integer> matched = Arrays.stream(indices).boxed().collect(toSet());
    Map<String, Integer> tableFields = indexByKey(table, i -> indices[i] == ABSENT, key);
    Map<String, Integer> fileFields = indexByKey(file, i -> !matched.contains(i), key);
    tableFields.forEach((name, tableIndex) -> {
      int fileIndex = fileFields.getOrDefault(name, ABSENT);
      if (tableIndex != ABSENT
          && fileIndex != ABSENT
          && !haveDifferentIds(table.apply(tableIndex.intValue()), file.apply(fileIndex))) {
        indices[tableIndex] = fileIndex;
      }
    });
  }

  private static Map<String, Integer> indexByKey(
      StructType struct,
      Predicate<Integer> isUnmatched,
      Function<StructField, @Nullable String> key) {
    Map<String, Integer> indices = new HashMap<>();
    for (int i = 0; i < struct.size(); i++) {
      String name = key.apply(struct.apply(i));
      if (name != null && isUnmatched.test(i)) {
        indices.merge(name, i, (first, second) -> ABSENT);
      }
    }
    return indices;
  }

  private static boolean haveDifferentIds(StructField left, StructField right) {
    String leftId = getId(left);
    String rightId = getId(right);
    return leftId != null && rightId != null && !leftId.equals(rightId);
  }
}
