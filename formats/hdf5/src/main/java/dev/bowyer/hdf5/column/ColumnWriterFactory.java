package dev.bowyer.hdf5.column;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bowyer.hdf5.cf.ConvertedType;
import dev.bowyer.hdf5.file.Datatype;
import dev.bowyer.hdf5.file.Hdf5File;
import dev.bowyer.hdf5.file.NumericType;
import dev.bowyer.hdf5.file.Slice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/** Creates the column writers for one file. It owns their buffers and frees them on close. */
public final class ColumnWriterFactory implements AutoCloseable {
  private final Hdf5File file;
  private final BufferAllocator allocator;
  private final boolean repairsStrings;
  private final List<GrowableBuffer> buffers = new ArrayList<>();

  /**
   * Creates the factory.
   *
   * @param repairsStrings whether invalid UTF-8 is repaired, or returned as it is stored
   */
  public ColumnWriterFactory(Hdf5File file, BufferAllocator allocator, boolean repairsStrings) {
    this.repairsStrings = repairsStrings;
    this.file = file;
    this.allocator = allocator;
  }

  /** Creates the writer for a vector of the field that {@link ArrowTypes#createField} returns. */
  public ColumnWriter createWriter(Datatype type) {
    if (type instanceof NumericType numericType) {
      return new NumericWriter(this, numericType);
    } else if (type instanceof ConvertedType converted) {
      return new ConvertingWriter(this, converted);
    } else if (type instanceof Datatype.Array array) {
      return new ArrayWriter(this, array);
    } else if (type instanceof Datatype.Sequence sequence) {
      return new SequenceWriter(this, sequence, file.getGlobalHeap());
    } else if (type instanceof Datatype.Compound compound) {
      return new StructWriter(this, compound);
    } else if (type instanceof Datatype.Enumeration enumeration) {
      return enumeration.isBoolean()
          ? new BooleanWriter(this, enumeration.baseType())
          : new BinaryWriter(this, /* indirect= */ false, createEnumDecoder(enumeration));
    } else if (type instanceof Datatype.FixedString fixedString) {
      return createStringWriter(/* indirect= */ false, fixedString::stripPadding);
    } else if (type instanceof Datatype.VariableString) {
      return createStringWriter(/* indirect= */ true, file.getGlobalHeap()::readString);
    } else if (type instanceof Utf16String string) {
      return new BinaryWriter(
          this,
          /* indirect= */ false,
          (source, offset) -> encodeUtf8(string.decodeValue(source, offset)));
    } else if (type instanceof ConstantString constant) {
      Slice value = constant.value() == null ? null : encodeUtf8(constant.value());
      return new BinaryWriter(this, /* indirect= */ false, (source, offset) -> value);
    } else if (type instanceof Datatype.Reference) {
      return new BinaryWriter(this, /* indirect= */ true, this::decodeReference);
    }
    int size = (int) ((Datatype.Opaque) type).size();
    return new BinaryWriter(
        this, /* indirect= */ false, (source, offset) -> new Slice(source, offset, size));
  }

  private BinaryWriter createStringWriter(boolean indirect, BinaryWriter.ValueDecoder decoder) {
    return repairsStrings
        ? new RepairingStringWriter(this, indirect, decoder)
        : new BinaryWriter(this, indirect, decoder);
  }

  /** A value without a name, such as the fill value 0, is formatted in decimal. */
  private static BinaryWriter.ValueDecoder createEnumDecoder(Datatype.Enumeration type) {
    long[] values =
        type.namesByValue().keySet().stream().mapToLong(Long::longValue).sorted().toArray();
    List<Slice> names =
        Arrays.stream(values)
            .mapToObj(type.namesByValue()::get)
            .map(ColumnWriterFactory::encodeUtf8)
            .toList();
    return (source, offset) -> {
      long value = type.baseType().readLong(source, offset);
      int index = Arrays.binarySearch(values, value);
      return index >= 0 ? names.get(index) : encodeUtf8(type.baseType().formatValue(value));
    };
  }

  private @Nullable Slice decodeReference(byte[] source, int offset) {
    String path = file.resolveReference(source, offset);
    return path == null ? null : encodeUtf8(path);
  }

  private static Slice encodeUtf8(String string) {
    return Slice.of(string.getBytes(UTF_8));
  }

  GrowableBuffer createBuffer() {
    GrowableBuffer buffer = new GrowableBuffer(allocator);
    buffers.add(buffer);
    return buffer;
  }

  @Override
  public void close() {
    buffers.forEach(GrowableBuffer::close);
    buffers.clear();
  }
}
