package dev.bowyer.hdf5.file;

import dev.bowyer.sdk.BadFileException;
import java.util.HexFormat;
import java.util.Set;

/**
 * Reads the fields of one file structure in sequence. Its errors name the structure, its address,
 * the field, the actual value and the expected value.
 */
final class Cursor {
  private static final int SIGNATURE_SIZE = 4;
  private static final int CHECKSUM_SIZE = 4;

  final AddressSpace addressSpace;
  private final String structureName;
  private final long baseAddress;
  private final byte[] bytes;
  private final int start;
  private final int end;
  private int position;

  /**
   * Covers {@code bytes} from {@code start} to {@code end}. Index 0 is at {@code baseAddress} in
   * the file.
   */
  Cursor(
      AddressSpace addressSpace,
      String structureName,
      long baseAddress,
      byte[] bytes,
      int start,
      int end) {
    this.addressSpace = addressSpace;
    this.structureName = structureName;
    this.baseAddress = baseAddress;
    this.bytes = bytes;
    this.start = start;
    this.end = end;
    this.position = start;
  }

  /** Returns the name and address of the structure, such as "object header at byte 96". */
  String describeStructure() {
    return structureName + " at byte " + (baseAddress + start);
  }

  BadFileException createError(String field, Object actual, String expected) {
    return new BadFileException(
        "Invalid %s in %s: %s. Expected %s."
            .formatted(field, describeStructure(), actual, expected));
  }

  void checkEquals(String field, long actual, long expected) {
    if (actual != expected) {
      throw createError(field, actual, Long.toString(expected));
    }
  }

  void checkRange(String field, long actual, long minimum, long maximum) {
    if (actual < minimum || actual > maximum) {
      throw createError(
          field, actual, minimum == maximum ? Long.toString(minimum) : minimum + " to " + maximum);
    }
  }

  void checkAtLeast(String field, long actual, long minimum) {
    if (actual < minimum) {
      throw createError(field, actual, "at least " + minimum);
    }
  }

  void checkAtMost(String field, long actual, long maximum) {
    if (actual > maximum) {
      throw createError(field, actual, "at most " + maximum);
    }
  }

  void checkPowerOfTwo(String field, long actual) {
    if (Long.bitCount(actual) != 1) {
      throw createError(field, actual, "a power of two");
    }
  }

  /** Adds {@code address} to {@code visitedAddresses}, and fails if it is already there. */
  void checkNotVisited(String field, long address, Set<Long> visitedAddresses) {
    if (!visitedAddresses.add(address)) {
      throw createError(
          field,
          address,
          "an address that was not visited before, because a repeated one can form a cycle");
    }
  }

  /** Returns an independent cursor over the same structure, positioned at {@code offset}. */
  Cursor duplicateAt(long offset) {
    return new Cursor(addressSpace, structureName, baseAddress, bytes, start, end).skip(offset);
  }

  /** Consumes {@code size} bytes and returns a cursor over them. */
  Cursor readStructure(String nestedStructureName, long size) {
    int nestedStart = advancePosition(size);
    return new Cursor(addressSpace, nestedStructureName, baseAddress, bytes, nestedStart, position);
  }

  Slice readSlice(long size) {
    return new Slice(bytes, advancePosition(size), (int) size);
  }

  Cursor skip(long size) {
    advancePosition(size);
    return this;
  }

  /** Consumes {@code size} bytes and returns the array index of the first. */
  private int advancePosition(long size) {
    if (size < 0 || size > remaining()) {
      throw createError(
          "field size at offset " + position(),
          size,
          "0 to " + remaining() + ", the remaining byte count");
    }
    position += (int) size;
    return position - (int) size;
  }

  int size() {
    return end - start;
  }

  /** Returns the offset of the next field from the start of the structure. */
  int position() {
    return position - start;
  }

  int remaining() {
    return end - position;
  }

  /** Returns the offset of the next field from the start of the file. */
  long getFileOffset() {
    return baseAddress + position;
  }

  int readUInt8() {
    return bytes[advancePosition(1)] & 0xff;
  }

  int readUInt16() {
    return (int) readUnsigned(2);
  }

  long readUInt32() {
    return readUnsigned(4);
  }

  /** Reads an unsigned integer of {@code size} bytes, saturating at {@link SizeMath#MAX_SIZE}. */
  long readUnsigned(int size) {
    long value = LittleEndian.getUnsigned(bytes, advancePosition(size), size);
    return value < 0 ? SizeMath.MAX_SIZE : Math.min(value, SizeMath.MAX_SIZE);
  }

  long readLength() {
    return readUnsigned(addressSpace.lengthSize);
  }

  long readAddress() {
    int size = addressSpace.addressSize;
    return addressSpace.toAbsoluteAddress(
        LittleEndian.getUnsigned(bytes, advancePosition(size), size));
  }

  /** Reads a null-terminated string that is padded to a multiple of {@code alignment} bytes. */
  String readString(int alignment) {
    Slice string = new Slice(bytes, position, remaining()).truncateAtNull();
    skip((string.length() / alignment + 1L) * alignment);
    return string.decodeUtf8();
  }

  /** Consumes {@code signature} if the next bytes match it, and returns whether they did. */
  boolean tryReadSignature(String signature) {
    if (remaining() < SIGNATURE_SIZE
        || !new Slice(bytes, position, SIGNATURE_SIZE).decodeUtf8().equals(signature)) {
      return false;
    }
    skip(SIGNATURE_SIZE);
    return true;
  }

  Cursor expectSignature(String signature) {
    if (!tryReadSignature(signature)) {
      String actual =
          HexFormat.of()
              .formatHex(bytes, position, position + Math.min(SIGNATURE_SIZE, remaining()));
      throw createError(
          "signature", actual.isEmpty() ? "none" : "0x" + actual, "'" + signature + "'");
    }
    return this;
  }

  int readVersion(int minimum, int maximum) {
    int version = readUInt8();
    checkRange("version", version, minimum, maximum);
    return version;
  }

  /** Verifies the checksum in the last four bytes, and returns a cursor that ends before them. */
  Cursor verifyTrailingChecksum() {
    checkAtLeast("size", size(), (long) position() + CHECKSUM_SIZE);
    duplicateAt(size() - CHECKSUM_SIZE).verifyChecksum();
    return new Cursor(addressSpace, structureName, baseAddress, bytes, start, end - CHECKSUM_SIZE)
        .skip(position());
  }

  /** Consumes and verifies the checksum of all preceding bytes. */
  void verifyChecksum() {
    int computed = Lookup3.computeHash(bytes, start, position());
    compareChecksums(LittleEndian.getInt(bytes, advancePosition(CHECKSUM_SIZE)), computed);
  }

  /**
   * Consumes and verifies a checksum of the whole structure, computed with its own field zeroed.
   */
  void verifyEmbeddedChecksum() {
    int offset = advancePosition(CHECKSUM_SIZE);
    int stored = LittleEndian.getInt(bytes, offset);
    LittleEndian.putInt(bytes, offset, 0);
    compareChecksums(stored, Lookup3.computeHash(bytes, start, size()));
  }

  /** {@code Hdf5Fuzzer} replaces this method by name, to reach the code behind the checksums. */
  void compareChecksums(int stored, int computed) {
    if (stored != computed) {
      throw createError("checksum", "0x%08x".formatted(stored), "0x%08x".formatted(computed));
    }
  }
}
