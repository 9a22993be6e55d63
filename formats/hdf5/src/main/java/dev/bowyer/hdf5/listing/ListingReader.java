package dev.bowyer.hdf5.listing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bowyer.hdf5.file.Hdf5File;
import dev.bowyer.hdf5.file.LinkWalker;
import dev.bowyer.sdk.BadFileException;
import dev.bowyer.sdk.FormatReader;
import dev.bowyer.sdk.ReadRequest;
import dev.bowyer.sdk.ReadTask;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** A view with a fixed schema and zero or more rows for each link in the file. */
abstract class ListingReader extends FormatReader {
  static final ArrowType STRING = ArrowType.Utf8.INSTANCE;
  static final ArrowType BIGINT = new ArrowType.Int(64, true);
  static final String ERROR_COLUMN = "error";

  private static final long TARGET_BATCH_BYTES = 2 << 20;

  private final Schema schema;

  ListingReader(Field... fields) {
    schema = new Schema(List.of(fields));
  }

  /**
   * Returns the rows for one link. A row maps each non-null column to a String, a Long, a byte
   * array, or a list of Strings or Longs.
   */
  abstract Iterator<Map<String, Object>> createRows(
      Hdf5File file, LinkWalker.Entry entry, BufferAllocator allocator);

  static Field createField(String name, ArrowType type, String comment) {
    return new Field(name, new FieldType(true, type, null, Map.of("comment", comment)), List.of());
  }

  static Field createListField(String name, ArrowType elementType, String comment) {
    return new Field(
        name,
        createField(name, ArrowType.List.INSTANCE, comment).getFieldType(),
        List.of(Field.nullable("element", elementType)));
  }

  static List<Long> toList(long[] values) {
    return Arrays.stream(values).boxed().toList();
  }

  /**
   * Runs {@code action}, and stores its failure in {@code row} unless that already has an error.
   */
  static void captureError(Map<String, Object> row, Runnable action) {
    try {
      action.run();
    } catch (BadFileException e) {
      row.putIfAbsent(ERROR_COLUMN, String.valueOf(e.getMessage()));
    }
  }

  @Override
  public final Optional<Schema> schema() {
    return Optional.of(schema);
  }

  @Override
  public final boolean splittable() {
    return false;
  }

  @Override
  public final ReadTask open(ReadRequest request) throws IOException {
    try {
      return new ListingTask(new Hdf5File(request.input()), request);
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  private final class ListingTask extends ReadTask {
    private final Hdf5File file;
    private final ReadRequest request;
    private final Iterator<LinkWalker.Entry> entries;
    private final VectorSchemaRoot root;
    private Iterator<Map<String, Object>> rows = Collections.emptyIterator();

    ListingTask(Hdf5File file, ReadRequest request) {
      this.file = file;
      this.request = request;
      entries = file.walkLinks().iterator();
      root = VectorSchemaRoot.create(schema, request.allocator());
    }

    @Override
    public @Nullable VectorSchemaRoot next() throws IOException {
      root.allocateNew();
      int rowCount = 0;
      try {
        for (long byteCount = 0;
            rowCount < request.batchSize() && byteCount < TARGET_BATCH_BYTES && hasNextRow();
            rowCount++) {
          for (Map.Entry<String, Object> field : rows.next().entrySet()) {
            byteCount += setValue(root.getVector(field.getKey()), rowCount, field.getValue());
          }
        }
      } catch (UncheckedIOException e) {
        throw e.getCause();
      }
      root.setRowCount(rowCount);
      return rowCount == 0 ? null : root;
    }

    private boolean hasNextRow() {
      while (!rows.hasNext() && entries.hasNext()) {
        rows = createRows(file, entries.next(), request.allocator());
      }
      return rows.hasNext();
    }

    @Override
    public void close() {
      root.close();
    }
  }

  /** Sets one value and returns its size in bytes. */
  private static long setValue(FieldVector vector, int index, Object value) {
    if (value instanceof List<?> elements) {
      ListVector listVector = (ListVector) vector;
      int start = listVector.startNewValue(index);
      long size = 0;
      for (int i = 0; i < elements.size(); i++) {
        size += setValue(listVector.getDataVector(), start + i, elements.get(i));
      }
      listVector.endValue(index, elements.size());
      return size;
    } else if (value instanceof Long number) {
      ((BigIntVector) vector).setSafe(index, number);
      return Long.BYTES;
    }
    byte[] bytes = value instanceof String string ? string.getBytes(UTF_8) : (byte[]) value;
    ((BaseVariableWidthVector) vector).setSafe(index, bytes);
    return bytes.length;
  }
}
