package dev.bowyer.benchmarks;

import java.lang.reflect.Field;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.spark.sql.vectorized.ArrowColumnVector;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Extracts the Arrow data from the SDK's {@link ColumnVector} implementations. The public API does
 * not expose it, and each connector jar relocates those classes, so this class uses reflection.
 */
final class SdkVectors {
  private SdkVectors() {}

  /** Returns Spark's vector over the same buffers as {@code column}. */
  static ArrowColumnVector getArrowColumnVector(ColumnVector column) {
    return readFieldOfType(column, ArrowColumnVector.class);
  }

  static FieldVector getFieldVector(ColumnVector column) {
    return (FieldVector) getArrowColumnVector(column).getValueVector();
  }

  static boolean isDictionaryEncoded(ColumnVector column) {
    return getFieldVector(column).getField().getDictionary() != null;
  }

  /** Returns a copy of the dictionary of {@code column}. The caller closes its vector. */
  static Dictionary copyDictionary(ColumnVector column, BufferAllocator allocator) {
    UTF8String[] strings = readFieldOfType(column, UTF8String[].class);
    VarCharVector copy = new VarCharVector("", allocator);
    for (int i = 0; i < strings.length; i++) {
      copy.setSafe(i, strings[i].getBytes());
    }
    copy.setValueCount(strings.length);
    return new Dictionary(copy, getFieldVector(column).getField().getDictionary());
  }

  /** Finds the field by {@code type}, so that the SDK can rename its private fields. */
  private static <T> T readFieldOfType(ColumnVector column, Class<T> type) {
    List<Field> fields =
        FieldUtils.getAllFieldsList(column.getClass()).stream()
            .filter(field -> field.getType() == type)
            .toList();
    if (fields.size() != 1) {
      throw new IllegalStateException(
          "Expected 1 field of type %s in %s, but found %d."
              .formatted(type.getSimpleName(), column.getClass().getName(), fields.size()));
    }
    try {
      return type.cast(FieldUtils.readField(fields.get(0), column, true));
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }
}
