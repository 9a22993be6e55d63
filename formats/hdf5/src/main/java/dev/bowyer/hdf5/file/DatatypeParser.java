package dev.bowyer.hdf5.file;

import dev.bowyer.hdf5.file.Datatype.Array;
import dev.bowyer.hdf5.file.Datatype.Compound;
import dev.bowyer.hdf5.file.Datatype.Member;
import dev.bowyer.hdf5.file.Datatype.Unsupported;
import dev.bowyer.hdf5.file.NumericType.BitField;
import dev.bowyer.hdf5.file.NumericType.FloatType;
import dev.bowyer.hdf5.file.NumericType.IntegerType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Parses one datatype in a datatype message of version 1 to 5. */
final class DatatypeParser {
  private static final int MAX_DEPTH = 32;

  private final Cursor message;
  private final int depth;
  private final int typeClass;
  private final int version;
  private final int flags;
  private final long size;

  private DatatypeParser(Cursor message, int depth) {
    message.checkAtMost("nesting depth", depth, MAX_DEPTH);
    this.message = message;
    this.depth = depth;
    int classAndVersion = message.readUInt8();
    typeClass = classAndVersion & 15;
    version = classAndVersion >> 4;
    flags = (int) message.readUnsigned(3);
    size = message.readUInt32();
    message.checkRange("version", version, 1, 5);
    message.checkRange("datatype size", size, 1, Integer.MAX_VALUE);
  }

  static Datatype parse(Cursor message) {
    return new DatatypeParser(message, 0).parseType();
  }

  private Datatype parseChildType(int addedDepth) {
    return new DatatypeParser(message, depth + addedDepth).parseType();
  }

  private Datatype parseType() {
    Datatype type =
        switch (typeClass) {
          case 0 -> parseInteger((flags & 8) != 0);
          case 1 -> parseFloat();
          case 2 -> skipProperties(2, new Unsupported(size, "time"));
          case 3 -> parseFixedString();
          case 4 -> parseInteger(false);
          case 5 -> skipProperties(flags & 0xff, new Datatype.Opaque(size));
          case 6 -> parseCompound();
          case 7 -> parseReference();
          case 8 -> parseEnumeration();
          case 9 -> parseVariableLength();
          case 10 -> parseArray();
          case 11 -> parseComplex();
          default -> throw message.createError("datatype class", typeClass, "0 to 11");
        };
    message.checkEquals("datatype size", size, type.size());
    return type;
  }

  private Datatype skipProperties(int propertiesSize, Datatype type) {
    message.skip(propertiesSize);
    return type;
  }

  private boolean isBigEndian() {
    return (flags & 1) != 0;
  }

  private void checkBitField(String name, BitField field) {
    if (field.bitCount() <= 0 || field.bitOffset() + field.bitCount() > 8 * size) {
      throw message.createError(
          name + " field",
          field.bitCount() + " bits at bit " + field.bitOffset(),
          "a non-empty field within the " + 8 * size + " bits of the type");
    }
  }

  private Datatype parseInteger(boolean signed) {
    int bitOffset = message.readUInt16();
    int precision = message.readUInt16();
    checkBitField("integer", new BitField(bitOffset, precision));
    IntegerType type = new IntegerType(size, isBigEndian(), signed, bitOffset, precision);
    return size > 8 ? new Unsupported(size, type.toString()) : type;
  }

  private Datatype parseFloat() {
    BitField exponent = new BitField(message.skip(4).readUInt8(), message.readUInt8());
    BitField mantissa = new BitField(message.readUInt8(), message.readUInt8());
    long bias = message.readUInt32();
    int signBit = flags >> 8 & 0xff;
    checkBitField("exponent", exponent);
    checkBitField("mantissa", mantissa);
    checkBitField("sign", new BitField(signBit, 1));
    if (size > 8) {
      return new Unsupported(size, "float" + 8 * size);
    }
    boolean isVaxOrder = (flags & 0x40) != 0;
    boolean hasImplicitLeadingBit = (flags >> 4 & 3) == 2;
    if (isVaxOrder
        || !hasImplicitLeadingBit
        || exponent.bitCount() > 11
        || mantissa.bitCount() > 52
        || bias > 1023) {
      return new Unsupported(size, "non-IEEE float" + 8 * size);
    }
    return FloatType.of(size, isBigEndian(), signBit, exponent, mantissa, (int) bias);
  }

  private Datatype parseFixedString() {
    return new Datatype.FixedString(
        size,
        switch (flags & 15) {
          case 0 -> Datatype.Padding.NULL_TERMINATED;
          case 1 -> Datatype.Padding.NULL_PADDED;
          case 2 -> Datatype.Padding.SPACE_PADDED;
          default -> throw message.createError("string padding type", flags & 15, "0 to 2");
        });
  }

  private String readMemberName() {
    return message.readString(version < 3 ? 8 : 1);
  }

  private Datatype parseCompound() {
    int memberCount = flags & 0xffff;
    message.checkAtLeast("compound member count", memberCount, 1);
    List<Member> members = new ArrayList<>();
    for (int i = 0; i < memberCount; i++) {
      String name = readMemberName();
      long offset = message.readUnsigned(version < 3 ? 4 : SizeMath.getFieldSize(size));
      long[] shape = {};
      if (version == 1) {
        int rank = message.readUInt8();
        message.checkAtMost("compound member rank", rank, 4);
        message.skip(11);
        shape = Arrays.copyOf(readShape(4), rank);
      }
      Datatype type = parseElementsWithShape(shape);
      if (type.size() <= 0 || offset + type.size() > size) {
        throw message.createError(
            "compound member '" + name + "'",
            type.size() + " bytes at offset " + offset,
            "a non-empty member within the " + size + " bytes of the compound");
      }
      members.add(new Member(name, (int) offset, type));
    }
    return new Compound(size, members);
  }

  private Datatype parseReference() {
    return switch (flags & 15) {
      case 0 -> {
        message.checkAtLeast("reference size", size, message.addressSpace.addressSize);
        yield new Datatype.Reference(size);
      }
      case 1 -> new Unsupported(size, "region reference");
      default -> new Unsupported(size, "H5R_ref_t reference");
    };
  }

  private Datatype parseEnumeration() {
    Datatype baseType = parseChildType(1);
    List<String> names = Stream.generate(this::readMemberName).limit(flags & 0xffff).toList();
    Slice values = message.readSlice(names.size() * baseType.size());
    if (!(baseType instanceof IntegerType integerType)) {
      return new Unsupported(size, "enum of " + baseType);
    }
    Map<Long, String> namesByValue = new TreeMap<>();
    for (int i = 0; i < names.size(); i++) {
      int offset = values.offset() + i * (int) baseType.size();
      namesByValue.put(integerType.readLong(values.array(), offset), names.get(i));
    }
    return new Datatype.Enumeration(integerType, namesByValue);
  }

  private Datatype parseVariableLength() {
    Datatype elementType = parseChildType(1);
    message.checkAtLeast(
        "variable-length datatype size", size, 8L + message.addressSpace.addressSize);
    return (flags & 15) == 1
        ? new Datatype.VariableString(size)
        : new Datatype.Sequence(size, elementType);
  }

  private Datatype parseArray() {
    int rank = message.readUInt8();
    message.checkAtLeast("array rank", rank, 1);
    message.skip(version < 3 ? 3 : 0);
    long[] shape = readShape(rank);
    message.skip(version < 3 ? 4L * rank : 0);
    return parseElementsWithShape(shape);
  }

  private long[] readShape(int rank) {
    return LongStream.generate(message::readUInt32).limit(rank).toArray();
  }

  /** Parses an element type and wraps it in one array type for each axis of {@code shape}. */
  private Datatype parseElementsWithShape(long[] shape) {
    Datatype elementType = parseChildType(Math.max(1, shape.length));
    return Array.createNested(shape, elementType.size(), elementType);
  }

  /** Maps an HDF5 2.0 complex type to the compound of {@code r} and {@code i} that h5py writes. */
  private Datatype parseComplex() {
    Datatype componentType = parseChildType(1);
    if ((flags & 7) != 1) {
      return new Unsupported(size, "polar or mixed complex");
    }
    return new Compound(
        2 * componentType.size(),
        List.of(
            new Member("r", 0, componentType),
            new Member("i", (int) componentType.size(), componentType)));
  }
}
