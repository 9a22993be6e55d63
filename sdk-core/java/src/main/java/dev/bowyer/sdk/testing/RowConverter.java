package dev.bowyer.sdk.testing;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.util.Text;
import org.jspecify.annotations.Nullable;

/** Copies Arrow vectors to rows of Java values. */
final class RowConverter {
  private RowConverter() {}

  static List<List<@Nullable Object>> toRows(
      List<FieldVector> vectors, int rowCount, DictionaryProvider dictionaries) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (int rowIndex = 0; rowIndex < rowCount; rowIndex++) {
      List<@Nullable Object> row = new ArrayList<>();
      for (FieldVector vector : vectors) {
        Object value = vector.getObject(rowIndex);
        DictionaryEncoding encoding = vector.getField().getDictionary();
        if (encoding != null && value instanceof Integer key) {
          value = dictionaries.lookup(encoding.getId()).getVector().getObject(key);
        }
        row.add(convertText(value));
      }
      rows.add(row);
    }
    return rows;
  }

  /** Replaces each {@link Text} in {@code value} with a string. */
  private static @Nullable Object convertText(@Nullable Object value) {
    if (value instanceof List<?> list) {
      List<@Nullable Object> elements = new ArrayList<>();
      list.forEach(element -> elements.add(convertText(element)));
      return elements;
    } else if (value instanceof Map<?, ?> struct) {
      Map<Object, @Nullable Object> fields = new LinkedHashMap<>();
      struct.forEach((name, field) -> fields.put(name, convertText(field)));
      return fields;
    }
    return value instanceof Text ? value.toString() : value;
  }
}
