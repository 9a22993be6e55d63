package dev.bowyer.hdf5.listing;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.bowyer.hdf5.column.ArrowTypes;
import dev.bowyer.hdf5.column.ColumnWriter;
import dev.bowyer.hdf5.column.ColumnWriterFactory;
import dev.bowyer.hdf5.file.Attribute;
import dev.bowyer.hdf5.file.Dataspace;
import dev.bowyer.hdf5.file.Datatype;
import dev.bowyer.hdf5.file.Hdf5File;
import dev.bowyer.hdf5.file.LinkWalker;
import dev.bowyer.hdf5.file.Slice;
import dev.bowyer.sdk.BadFileException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.util.Text;
import org.jspecify.annotations.Nullable;

/** The {@code attributes} view, which has one row for each attribute of each object. */
public final class AttributeReader extends ListingReader {
  private static final long MAX_VALUE_SIZE = 16 << 20;

  private final ObjectMapper jsonMapper = new ObjectMapper();

  public AttributeReader() {
    super(
        createField("object", STRING, "The path of the object."),
        createField("name", STRING, "The name of the attribute."),
        createField("type", STRING, "The stored type."),
        createListField("shape", BIGINT, "The length of each axis; empty for a scalar."),
        createField("value", STRING, "A scalar string verbatim, and any other value as JSON."),
        createField(
            "bytes",
            ArrowType.Binary.INSTANCE,
            "The exact bytes of a scalar string or opaque value."),
        createField(ERROR_COLUMN, STRING, "The reason why the attribute cannot be read."));
  }

  @Override
  Iterator<Map<String, Object>> createRows(
      Hdf5File file, LinkWalker.Entry entry, BufferAllocator allocator) {
    if (entry.firstPath() != null) {
      return Collections.emptyIterator();
    }
    Map<String, Object> errorRow = new HashMap<>(Map.of("object", entry.path()));
    Optional.ofNullable(entry.error()).ifPresent(error -> errorRow.put(ERROR_COLUMN, error));
    List<Attribute> attributes = new ArrayList<>();
    Optional.ofNullable(entry.object())
        .ifPresent(
            object -> captureError(errorRow, () -> attributes.addAll(object.readAttributes())));
    return Stream.concat(
            Stream.of(errorRow).filter(row -> row.containsKey(ERROR_COLUMN)),
            attributes.stream()
                .map(attribute -> {
                  Map<String, Object> row =
                      new HashMap<>(Map.of("object", entry.path(), "name", attribute.getName()));
                  captureError(row, () -> describeAttribute(file, attribute, allocator, row));
                  return row;
                }))
        .iterator();
  }

  private void describeAttribute(
      Hdf5File file, Attribute attribute, BufferAllocator allocator, Map<String, Object> row) {
    Datatype elementType = attribute.getDatatype();
    row.put("type", elementType.toString());
    Dataspace dataspace = attribute.getDataspace();
    if (dataspace.isNull()) {
      return;
    }
    row.put("shape", toList(dataspace.shape()));
    elementType.checkSupported();
    if (dataspace.getElementCount() == 0) {
      row.put("value", "[]");
      return;
    }
    Slice storedValue = attribute.getValue();
    Optional<Slice> string =
        dataspace.shape().length == 0
            ? attribute.getStringValue(file.getGlobalHeap())
            : Optional.empty();
    if (string.isPresent()) {
      row.putAll(Map.of("value", string.get().decodeUtf8(), "bytes", string.get().toByteArray()));
      return;
    }
    Datatype type = Datatype.Array.createNested(dataspace.shape(), elementType.size(), elementType);
    Object value = decodeValue(file, type, storedValue, allocator);
    if (value instanceof byte[]) {
      row.put("bytes", value);
    }
    if (value != null) {
      row.put("value", value instanceof Text ? value.toString() : toJson(value));
    }
  }

  /** Uses a {@link ColumnWriter}, so that attributes and datasets decode every type identically. */
  private static @Nullable Object decodeValue(
      Hdf5File file, Datatype type, Slice storedValue, BufferAllocator allocator) {
    try (ColumnWriterFactory factory =
            new ColumnWriterFactory(file, allocator, /* repairsStrings= */ false);
        FieldVector vector =
            ArrowTypes.createField("value", type, Map.of()).createVector(allocator)) {
      ColumnWriter writer = factory.createWriter(type);
      long size = ArrowTypes.getFixedSize(type);
      if (size <= MAX_VALUE_SIZE) {
        size +=
            writer.measureIndirectSize(
                storedValue.array(), storedValue.offset(), MAX_VALUE_SIZE - size);
      }
      if (size > MAX_VALUE_SIZE) {
        throw new BadFileException(
            "The attribute has at least %d bytes, which exceeds the limit of 16 MiB."
                .formatted(size));
      }
      writer.appendValues(storedValue.array(), storedValue.offset(), 0, 1);
      writer.flushTo(vector);
      return vector.getObject(0);
    }
  }

  private String toJson(Object value) {
    try {
      return jsonMapper.writeValueAsString(value);
    } catch (JsonProcessingException e) {
      throw new IllegalStateException(e);
    }
  }
}
