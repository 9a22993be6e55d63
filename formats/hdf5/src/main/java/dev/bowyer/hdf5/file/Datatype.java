package dev.bowyer.hdf5.file;

import dev.bowyer.hdf5.file.NumericType.IntegerType;
import dev.bowyer.sdk.BadFileException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The stored representation of one value. {@code toString} returns the user-visible type name. */
public interface Datatype {
  /** Returns the stored size in bytes. */
  long size();

  /** Returns the element type of an array or a sequence, or the member types of a compound. */
  default List<Datatype> getChildTypes() {
    return List.of();
  }

  /** Throws a {@link BadFileException} if this type or one of its child types is unsupported. */
  default void checkSupported() {
    getChildTypes().forEach(Datatype::checkSupported);
  }

  /** The padding of a fixed-length string. */
  enum Padding {
    NULL_TERMINATED,
    NULL_PADDED,
    SPACE_PADDED
  }

  /** A fixed-length string. */
  record FixedString(long size, Padding padding) implements Datatype {
    /** Returns the string at {@code offset} without its padding. */
    public Slice stripPadding(byte[] bytes, int offset) {
      int length = (int) size;
      if (padding == Padding.NULL_TERMINATED) {
        return new Slice(bytes, offset, length).truncateAtNull();
      }
      while (padding == Padding.SPACE_PADDED && length > 0 && bytes[offset + length - 1] == ' ') {
        length--;
      }
      while (length > 0 && bytes[offset + length - 1] == 0) {
        length--;
      }
      return new Slice(bytes, offset, length);
    }

    @Override
    public String toString() {
      return "string(" + size + ")";
    }
  }

  /** A variable-length string in the global heap. */
  record VariableString(long size) implements Datatype {
    @Override
    public String toString() {
      return "string";
    }
  }

  /** A variable-length sequence in the global heap. */
  record Sequence(long size, Datatype elementType) implements Datatype {
    @Override
    public List<Datatype> getChildTypes() {
      return List.of(elementType);
    }

    @Override
    public String toString() {
      return "sequence<" + elementType + ">";
    }
  }

  /** A fixed-length array whose elements are {@code stride} bytes apart. */
  record Array(long length, long stride, Datatype elementType) implements Datatype {
    /** Wraps {@code elementType} in one array type for each axis of {@code shape}. */
    public static Datatype createNested(long[] shape, long stride, Datatype elementType) {
      Datatype type = elementType;
      for (int axis = shape.length - 1; axis >= 0; axis--) {
        type = new Array(shape[axis], stride, type);
        stride = type.size();
      }
      return type;
    }

    @Override
    public long size() {
      return SizeMath.multiply(length, stride);
    }

    @Override
    public List<Datatype> getChildTypes() {
      return List.of(elementType);
    }

    @Override
    public String toString() {
      return "array<" + elementType + ", " + length + ">";
    }
  }

  /** A member of a compound type. */
  record Member(String name, int offset, Datatype type) {
    @Override
    public String toString() {
      return name + ": " + type;
    }
  }

  /** A compound type, like a C struct. */
  record Compound(long size, List<Member> members) implements Datatype {
    @Override
    public List<Datatype> getChildTypes() {
      return members.stream().map(Member::type).toList();
    }

    @Override
    public String toString() {
      return members.stream()
          .map(Member::toString)
          .collect(Collectors.joining(", ", "compound<", ">"));
    }
  }

  /** An integer type with named values. */
  record Enumeration(IntegerType baseType, Map<Long, String> namesByValue) implements Datatype {
    /** Returns whether this is the enumeration that h5py writes for a boolean. */
    public boolean isBoolean() {
      return namesByValue.equals(Map.of(0L, "FALSE", 1L, "TRUE"));
    }

    @Override
    public long size() {
      return baseType.size();
    }

    @Override
    public String toString() {
      return isBoolean() ? "bool" : "enum<" + String.join(", ", namesByValue.values()) + ">";
    }
  }

  /** Bytes that HDF5 does not interpret. */
  record Opaque(long size) implements Datatype {
    @Override
    public String toString() {
      return "opaque(" + size + ")";
    }
  }

  /** The address of another object in the file. */
  record Reference(long size) implements Datatype {
    @Override
    public String toString() {
      return "reference";
    }
  }

  /** A valid HDF5 type that has no Spark equivalent. */
  record Unsupported(long size, String name) implements Datatype {
    @Override
    public void checkSupported() {
      throw new BadFileException("Datatype " + name + " is not supported.");
    }

    @Override
    public String toString() {
      return name;
    }
  }
}
