package dev.bowyer.sdk.internal.spark.vector;

import dev.bowyer.sdk.internal.read.TypeWidening;
import dev.bowyer.sdk.internal.read.VectorConverter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.jspecify.annotations.Nullable;

/** Keeps the view through which Spark reads each of a decoder's vectors. It owns widened copies. */
public final class ColumnBinder implements AutoCloseable {
  /**
   * A decoder's vector as Spark reads it.
   *
   * @param widened the copy that Spark reads instead, if the type needs converting
   */
  private record Binding(FieldVector source, @Nullable FieldVector widened, BorrowedVector view) {}

  private final StructField[] output;
  private final BufferAllocator allocator;
  private final @Nullable Binding[] bindings;
  private final List<FieldVector> detachedCopies = new ArrayList<>();

  public ColumnBinder(StructType output, BufferAllocator allocator) {
    this.output = output.fields();
    this.allocator = allocator;
    this.bindings = new Binding[output.size()];
  }

  /** Stores a view in {@code columns} for each column to which {@code fields} maps a vector. */
  public void bindColumns(
      VectorSchemaRoot root,
      DictionaryProvider dictionaries,
      Map<String, StructField> fields,
      ColumnVector[] columns) {
    int rowCount = root.getRowCount();
    List<FieldVector> vectors = root.getFieldVectors();
    int next = 0;
    for (int i = 0; i < columns.length; i++) {
      StructField field = fields.get(output[i].name());
      if (field != null) {
        String name = field.name();
        // Arrow finds a name by searching, and most decoders keep the requested order.
        boolean inOrder = next < vectors.size() && vectors.get(next).getName().equals(name);
        Binding binding = bind(i, field, inOrder ? vectors.get(next++) : root.getVector(name));
        if (binding.widened() != null) {
          VectorConverter.convert(binding.source(), binding.widened(), rowCount);
        }
        binding.view().bind(rowCount);
        if (binding.view() instanceof DictionaryVector encoded) {
          encoded.bindStrings(dictionaries);
        }
        columns[i] = binding.view();
      }
    }
  }

  /** Makes the next batch decide again whether the strings of each column repeat. */
  public void resetStringPools() {
    for (int i = 0; i < bindings.length; i++) {
      Binding binding = bindings[i];
      if (binding != null && binding.source() instanceof VarCharVector) {
        release(i);
      }
    }
  }

  /** Returns the views that Spark reads, and drops all references to them. They remain valid. */
  public List<ColumnVector> detachViews() {
    List<ColumnVector> views = new ArrayList<>();
    for (Binding binding : bindings) {
      if (binding != null) {
        views.add(binding.view());
        if (binding.widened() != null) {
          detachedCopies.add(binding.widened());
        }
      }
    }
    Arrays.fill(bindings, null);
    return views;
  }

  @Override
  public void close() {
    detachedCopies.forEach(FieldVector::close);
    for (int i = 0; i < bindings.length; i++) {
      release(i);
    }
  }

  @SuppressWarnings("ReferenceEquality") // A binding belongs to one vector object.
  private Binding bind(int index, StructField declared, @Nullable FieldVector source) {
    if (source == null) {
      throw new IllegalStateException("The decoder's batch lacks the column " + declared.name());
    }
    Binding existing = bindings[index];
    if (existing != null && existing.source() == source) {
      return existing;
    }
    release(index);
    Field field = source.getField();
    DataType type = SparkTypes.convertType(field);
    if (!DataType.equalsIgnoreCaseAndNullability(type, declared.dataType())) {
      throw new IllegalStateException(
          "The decoder declares column %s as %s, but its batch has %s"
              .formatted(declared.name(), declared.dataType().sql(), type.sql()));
    }
    Field wide = TypeWidening.widen(field);
    FieldVector widened =
        wide.equals(field) || field.getDictionary() != null ? null : wide.createVector(allocator);
    Binding binding =
        new Binding(
            source,
            widened,
            BorrowedVector.wrap(widened == null ? source : widened, output[index].dataType()));
    bindings[index] = binding;
    return binding;
  }

  private void release(int index) {
    Binding binding = bindings[index];
    bindings[index] = null;
    if (binding != null && binding.widened() != null) {
      binding.widened().close();
    }
  }
}
