package dev.bowyer.sdk.internal.jni;

import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/** The vectors through which Rust's batches are read. They are reused for consecutive files. */
final class NativeBatch {
  private final BufferAllocator allocator;
  private final MapDictionaryProvider dictionaries = new MapDictionaryProvider();
  private final List<Field> fields;
  private final Schema schema;

  /** The columns and then their dictionaries, in the order in which Rust exports them. */
  private final List<FieldVector> vectors = new ArrayList<>();

  private final List<ArrayLoader> loaders;

  NativeBatch(List<Field> fields, BufferAllocator allocator) {
    // Each root hashes its fields, and column comments would dominate that cost.
    this(fields, new Schema(fields.stream().map(NativeBatch::removeMetadata).toList()), allocator);
  }

  /** Creates a batch whose roots have {@code schema}, which describes {@code fields}. */
  NativeBatch(List<Field> fields, Schema schema, BufferAllocator allocator) {
    this.allocator = allocator;
    fields.forEach(field -> vectors.add(field.createVector(allocator)));
    this.fields = fields;
    this.schema = schema;
    for (Field field : fields) {
      if (field.getDictionary() != null) {
        FieldVector strings = new VarCharVector(field.getName(), allocator);
        vectors.add(strings);
        dictionaries.put(new Dictionary(strings, field.getDictionary()));
      }
    }
    this.loaders = vectors.stream().map(ArrayLoader::new).toList();
  }

  boolean matches(List<Field> fields, BufferAllocator allocator) {
    return allocator.equals(this.allocator) && fields.equals(this.fields);
  }

  /** Returns the rows of the consecutive {@code ArrowArray}s at {@code arraysAddress}. */
  VectorSchemaRoot load(long arraysAddress, int rowCount) {
    for (int i = 0; i < loaders.size(); i++) {
      loaders.get(i).load(arraysAddress + (long) i * ArrayLoader.STRUCT_SIZE);
    }
    return new VectorSchemaRoot(schema, vectors.subList(0, fields.size()), rowCount);
  }

  DictionaryProvider getDictionaries() {
    return dictionaries;
  }

  /** Drops the references to Rust's buffers, and frees those that Arrow Java allocated. */
  void clear() {
    vectors.forEach(FieldVector::clear);
  }

  private static Field removeMetadata(Field field) {
    FieldType type = new FieldType(field.isNullable(), field.getType(), field.getDictionary());
    return new Field(field.getName(), type, field.getChildren());
  }
}
