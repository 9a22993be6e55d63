package dev.bowyer.hdf5.file;

import dev.bowyer.sdk.BadFileException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The heap that holds variable-length strings and sequences. */
public final class GlobalHeap {
  private static final String STRUCTURE_NAME = "global heap collection";
  private static final int HEADER_SIZE = 16;
  private static final int OBJECT_HEADER_SIZE = 16;

  /** One block of the heap, with the offset and size of each object by object index. */
  private static final class HeapCollection {
    final Cursor content;
    final byte[] bytes;
    int[] offsets = new int[64];
    int[] sizes = new int[64];

    HeapCollection(Cursor content) {
      this.content = content;
      bytes = content.readSlice(0).array();
      content.skip(HEADER_SIZE);
      // A corrupt size makes the following objects unreadable. The preceding ones stay readable.
      while (content.remaining() >= OBJECT_HEADER_SIZE) {
        Cursor header = content.readStructure("global heap object", OBJECT_HEADER_SIZE);
        int index = header.readUInt16();
        long size = header.skip(6).readLength();
        if (index == 0 || size > content.remaining()) {
          break;
        }
        if (index >= offsets.length) {
          offsets = Arrays.copyOf(offsets, 2 * index);
          sizes = Arrays.copyOf(sizes, 2 * index);
        }
        offsets[index] = content.position();
        sizes[index] = (int) size;
        content.skip(Math.min((size + 7) & -8, content.remaining()));
      }
    }

    BadFileException createObjectError(int index, long expectedSize) {
      boolean isPresent = index >= 0 && index < offsets.length && offsets[index] != 0;
      return content.createError(
          "object " + Integer.toUnsignedString(index),
          isPresent ? sizes[index] + " bytes" : "missing",
          expectedSize + " bytes");
    }
  }

  private final AddressSpace addressSpace;
  private final LruCache<HeapCollection> collectionCache =
      new LruCache<>(
          32 << 20, collection -> collection.bytes.length + 8L * collection.sizes.length);
  private @Nullable HeapCollection lastCollection;
  private long lastAddress;

  GlobalHeap(AddressSpace addressSpace) {
    this.addressSpace = addressSpace;
  }

  /** Returns the elements of the sequence whose length and heap ID are stored at {@code offset}. */
  public Slice readSequence(byte[] bytes, int offset, long elementSize) {
    long size = LittleEndian.getUnsigned(bytes, offset, 4) * elementSize;
    long relativeAddress = LittleEndian.getUnsigned(bytes, offset + 4, addressSpace.addressSize);
    if (size == 0 || relativeAddress == 0) {
      return Slice.EMPTY;
    }
    long address = addressSpace.toAbsoluteAddress(relativeAddress);
    HeapCollection collection = lastCollection;
    if (collection == null || address != lastAddress) {
      collection = collectionCache.getOrLoad(address, () -> readCollection(address));
      lastCollection = collection;
      lastAddress = address;
    }
    int index = LittleEndian.getInt(bytes, offset + 4 + addressSpace.addressSize);
    if (index < 0 || index >= collection.sizes.length || collection.sizes[index] != size) {
      throw collection.createObjectError(index, size);
    }
    return new Slice(collection.bytes, collection.offsets[index], (int) size);
  }

  /** Returns the bytes of the string whose length and heap ID are stored at {@code offset}. */
  public Slice readString(byte[] bytes, int offset) {
    return readSequence(bytes, offset, 1).truncateAtNull();
  }

  private HeapCollection readCollection(long address) {
    Cursor header =
        addressSpace.readStructure(STRUCTURE_NAME, address, HEADER_SIZE).expectSignature("GCOL");
    header.readVersion(1, 1);
    return new HeapCollection(
        addressSpace.readStructure(STRUCTURE_NAME, address, header.skip(3).readLength()));
  }
}
