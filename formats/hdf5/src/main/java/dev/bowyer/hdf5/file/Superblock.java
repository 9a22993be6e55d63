package dev.bowyer.hdf5.file;

import dev.bowyer.hdf5.file.ObjectHeader.MessageType;
import dev.bowyer.sdk.BadFileException;
import dev.bowyer.sdk.Input;
import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Set;

/** The structure that defines the address space of a file and the address of its root group. */
record Superblock(AddressSpace addressSpace, long rootAddress) {
  private static final String STRUCTURE_NAME = "superblock";
  private static final byte[] SIGNATURE = {(byte) 0x89, 'H', 'D', 'F', '\r', '\n', 0x1a, '\n'};
  private static final Set<Integer> SUPPORTED_FIELD_SIZES = Set.of(2, 4, 8);

  /** A user block may precede the superblock. Its size is a power of two of at least 512 bytes. */
  private static long getNextCandidateOffset(long offset) {
    return Math.max(512, 2 * offset);
  }

  static boolean containsSignature(byte[] head) {
    for (long offset = 0; offset + 8 <= head.length; offset = getNextCandidateOffset(offset)) {
      if (Arrays.equals(head, (int) offset, (int) offset + 8, SIGNATURE, 0, 8)) {
        return true;
      }
    }
    return false;
  }

  static Superblock read(Input input) throws IOException {
    AddressSpace rawFile = new AddressSpace(input, input.length(), 0, 8, 8);
    for (long offset = 0; offset + 8 <= rawFile.fileSize; offset = getNextCandidateOffset(offset)) {
      Cursor prefix = rawFile.readPrefix(STRUCTURE_NAME, offset, 16);
      if (containsSignature(prefix.readSlice(8).toByteArray())) {
        int version = prefix.readVersion(0, 3);
        int addressSize = readFieldSize("address size", prefix.skip(version < 2 ? 4 : 0));
        int lengthSize = readFieldSize("length size", prefix);
        // The stored base address is stale if a user block was prepended to an existing file.
        return readFields(
            new AddressSpace(input, rawFile.fileSize, offset, addressSize, lengthSize),
            offset,
            version);
      }
    }
    throw createSignatureError(rawFile);
  }

  private static int readFieldSize(String field, Cursor prefix) {
    int size = prefix.readUInt8();
    if (!SUPPORTED_FIELD_SIZES.contains(size)) {
      throw prefix.createError(field, size, "2, 4 or 8");
    }
    return size;
  }

  private static BadFileException createSignatureError(AddressSpace rawFile) {
    int size = (int) Math.min(SIGNATURE.length, rawFile.fileSize);
    Slice head = rawFile.readStructure("file signature", 0, size).readSlice(size);
    String magicNumber = size < 4 ? "" : head.withLength(4).decodeUtf8();
    String diagnosis = "This is not an HDF5 file.";
    if (magicNumber.startsWith("CDF")) {
      diagnosis = "This is a classic netCDF file, not an HDF5 file. Convert it with nccopy -k nc4.";
    } else if (magicNumber.equals("\016\003\023\001")) {
      diagnosis = "This is an HDF4 file, not an HDF5 file. Convert it with h4toh5.";
    }
    return new BadFileException(
        "Invalid file signature: %s. Expected 0x%s. %s"
            .formatted(
                size == 0 ? "none" : "0x" + HexFormat.of().formatHex(head.toByteArray()),
                HexFormat.of().formatHex(SIGNATURE),
                diagnosis));
  }

  private static Superblock readFields(AddressSpace addressSpace, long offset, int version) {
    int addressSize = addressSpace.addressSize;
    Cursor fields = addressSpace.readPrefix(STRUCTURE_NAME, offset, 128);
    fields.skip(version == 0 ? 24 : version == 1 ? 28 : 12);
    long storedBaseAddress = fields.readUnsigned(addressSize);
    long extensionAddress = fields.readAddress();
    long expectedFileSize = fields.readUnsigned(addressSize) - storedBaseAddress + offset;
    boolean isIncomplete = expectedFileSize > addressSpace.fileSize;
    long rootAddress;
    if (version < 2) {
      long driverInfoAddress = fields.readAddress();
      rootAddress = fields.skip(addressSpace.lengthSize).readAddress();
      if (isReadable(addressSpace, driverInfoAddress)) {
        checkDriver(
            addressSpace.readPrefix("driver information block", driverInfoAddress, 16).skip(8),
            isIncomplete);
      }
    } else {
      rootAddress = fields.readAddress();
      fields.verifyChecksum();
      if (isReadable(addressSpace, extensionAddress)) {
        checkExtension(new ObjectHeader(addressSpace, extensionAddress), isIncomplete);
      }
    }
    if (isIncomplete) {
      throw new BadFileException(
          "The file is truncated: it has %d bytes, but its superblock specifies %d. Copy the file again."
              .formatted(addressSpace.fileSize, expectedFileSize));
    }
    return new Superblock(addressSpace, rootAddress);
  }

  private static boolean isReadable(AddressSpace addressSpace, long address) {
    return address != AddressSpace.UNDEFINED_ADDRESS && address < addressSpace.fileSize;
  }

  private static void checkExtension(ObjectHeader extension, boolean isIncomplete) {
    extension
        .findMessage(MessageType.DRIVER_INFO)
        .ifPresent(message -> checkDriver(message.skip(1), isIncomplete));
    // The image holds the current metadata, and the structures outside it may be stale.
    if (extension.hasMessage(MessageType.CACHE_IMAGE)) {
      throw new BadFileException(
          "A file with a metadata cache image is not supported. Remove the image with h5clear --image.");
    }
  }

  /** A family that fits in its first member is an ordinary file. */
  private static void checkDriver(Cursor driverId, boolean isIncomplete) {
    String id = driverId.readSlice(8).decodeUtf8();
    if (id.equals("NCSAfami") && isIncomplete) {
      throw new BadFileException(
          "The file is the first member of a family, and the family driver is not supported. Join the members with h5repart -family_to_single.");
    }
    if (id.equals("NCSAmult")) {
      throw new BadFileException(
          "The file is the metadata part of a split or multi file, and those drivers are not supported. Copy its objects to a single file.");
    }
  }
}
