package dev.bowyer.hdf5.file;

import dev.bowyer.sdk.BadFileException;
import dev.bowyer.sdk.Input;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;

/** The bytes of a file, with the base address and the field sizes that its superblock defines. */
final class AddressSpace {
  /** The address of storage that was never allocated. */
  static final long UNDEFINED_ADDRESS = -1;

  private static final int MAX_STRUCTURE_SIZE = 1 << 30;

  final long fileSize;

  /** The size in bytes of an address field. */
  final int addressSize;

  /** The size in bytes of a length field. */
  final int lengthSize;

  private final Input input;
  private final long baseAddress;

  AddressSpace(Input input, long fileSize, long baseAddress, int addressSize, int lengthSize) {
    this.input = input;
    this.fileSize = fileSize;
    this.baseAddress = baseAddress;
    this.addressSize = addressSize;
    this.lengthSize = lengthSize;
  }

  /** Converts a stored address, which is relative to the base address, to a file offset. */
  long toAbsoluteAddress(long relativeAddress) {
    if (relativeAddress == -1L >>> (64 - 8 * addressSize)) {
      return UNDEFINED_ADDRESS;
    }
    return relativeAddress < 0 || relativeAddress > SizeMath.MAX_SIZE
        ? SizeMath.MAX_SIZE
        : baseAddress + relativeAddress;
  }

  /** Throws a {@link BadFileException} if the byte range is not within the file. */
  void checkBounds(String structureName, long address, long size) {
    if (address == UNDEFINED_ADDRESS) {
      throw new BadFileException(
          "Invalid address of %s: undefined. Expected an address below the file size, %d."
              .formatted(structureName, fileSize));
    }
    if (address < 0 || size < 0 || size > fileSize - address) {
      throw new BadFileException(
          "Invalid range of %s: %d bytes at byte %d. Expected a range within the %d bytes of the file."
              .formatted(structureName, size, address, fileSize));
    }
  }

  Cursor readStructure(String structureName, long address, long size) {
    checkBounds(structureName, address, size);
    if (size > MAX_STRUCTURE_SIZE) {
      throw new BadFileException(
          "Invalid size of %s at byte %d: %d bytes. Expected at most 1 GiB."
              .formatted(structureName, address, size));
    }
    byte[] bytes = new byte[(int) size];
    readBytes(address, bytes, bytes.length);
    return new Cursor(this, structureName, address, bytes, 0, bytes.length);
  }

  /** Reads up to {@code maxSize} bytes of a structure whose size is not yet known. */
  Cursor readPrefix(String structureName, long address, int maxSize) {
    return readStructure(
        structureName, address, Math.max(1, Math.min(maxSize, fileSize - address)));
  }

  void readBytes(long address, byte[] target, int size) {
    try {
      int bytesRead = input.read(address, ByteBuffer.wrap(target, 0, size));
      if (bytesRead < size) {
        throw new IOException(
            "Cannot read %d bytes at byte %d of %s: got %d. The file was truncated during the read."
                .formatted(size, address, input.path(), bytesRead));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
