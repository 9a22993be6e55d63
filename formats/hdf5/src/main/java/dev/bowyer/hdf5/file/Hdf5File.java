package dev.bowyer.hdf5.file;

import dev.bowyer.sdk.BadFileException;
import dev.bowyer.sdk.Input;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An open file, with access to its objects by path and to its bytes. Not thread-safe. */
public final class Hdf5File {
  /** The default limit of the HDF5 library. */
  private static final int MAX_SOFT_LINK_COUNT = 16;

  private final AddressSpace addressSpace;
  private final Hdf5Object root;
  private final GlobalHeap globalHeap;

  /** The weight of a group is capped, so that one large group cannot evict its ancestors. */
  private final LruCache<Map<String, Link>> linkCache =
      new LruCache<>(200_000, links -> Math.min(links.size() + 1, 20_000));

  private @Nullable Map<Long, String> pathsByAddress;

  public Hdf5File(Input input) throws IOException {
    Superblock superblock = Superblock.read(input);
    addressSpace = superblock.addressSpace();
    root = readObject(superblock.rootAddress());
    globalHeap = new GlobalHeap(addressSpace);
    if (!root.isGroup()) {
      throw new BadFileException(
          "Invalid root object at byte %d: a %s. Expected a group."
              .formatted(
                  superblock.rootAddress(), root.isDataset() ? "dataset" : "named datatype"));
    }
  }

  /** Returns whether {@code head}, the first bytes of a file, contains the HDF5 signature. */
  public static boolean hasSignature(byte[] head) {
    return Superblock.containsSignature(head);
  }

  public static String joinPath(String groupPath, String name) {
    return groupPath.endsWith("/") ? groupPath + name : groupPath + "/" + name;
  }

  /** Returns the link names in {@code path}, without empty names and {@code "."}. */
  public static List<String> splitPath(String path) {
    return Arrays.stream(path.split("/"))
        .filter(name -> !name.isEmpty() && !name.equals("."))
        .toList();
  }

  public long getSize() {
    return addressSpace.fileSize;
  }

  public Hdf5Object getRoot() {
    return root;
  }

  public GlobalHeap getGlobalHeap() {
    return globalHeap;
  }

  public Hdf5Object readObject(long address) {
    return new Hdf5Object(addressSpace, address);
  }

  public Attributes readAttributes(Hdf5Object object) {
    return new Attributes(object.readAttributes(), globalHeap);
  }

  /** Returns the links of {@code group} by name, or an empty map if it is not a group. */
  public Map<String, Link> getLinks(Hdf5Object group) {
    return linkCache.getOrLoad(group.getAddress(), group::readLinks);
  }

  /**
   * Returns the object at {@code path}, following soft links. A relative path starts at {@code
   * base}.
   */
  public Optional<Hdf5Object> findObject(Hdf5Object base, String path) {
    Deque<String> remainingNames = new ArrayDeque<>(splitPath(path));
    Hdf5Object current = path.startsWith("/") ? root : base;
    int softLinkCount = 0;
    while (!remainingNames.isEmpty()) {
      Link link = getLinks(current).get(remainingNames.pop());
      if (link instanceof Link.Hard hard) {
        current = readObject(hard.address());
      } else if (link instanceof Link.Soft soft) {
        if (++softLinkCount > MAX_SOFT_LINK_COUNT) {
          throw new BadFileException(
              "The soft link to %s is in a cycle, or exceeds the limit of %d soft links in one path."
                  .formatted(soft.target(), MAX_SOFT_LINK_COUNT));
        }
        List<String> targetNames = splitPath(soft.target());
        for (int i = targetNames.size() - 1; i >= 0; i--) {
          remainingNames.push(targetNames.get(i));
        }
        current = soft.target().startsWith("/") ? root : current;
      } else if (link instanceof Link.External external) {
        throw new BadFileException(external.getErrorMessage());
      } else {
        return Optional.empty();
      }
    }
    return Optional.of(current);
  }

  /** Returns the root and every link below it, in depth-first preorder. */
  public Stream<LinkWalker.Entry> walkLinks() {
    LinkWalker walker = new LinkWalker(this);
    return Stream.iterate(walker.nextEntry(), Objects::nonNull, previous -> walker.nextEntry());
  }

  /**
   * Returns the path of the object that the reference at {@code offset} points to, or null for a
   * null reference and for an object without a path.
   */
  public @Nullable String resolveReference(byte[] bytes, int offset) {
    OptionalLong address = readReference(bytes, offset);
    return address.isPresent() ? findPath(address.getAsLong()) : null;
  }

  /** Returns the address in the reference at {@code offset}, or nothing for a null reference. */
  public OptionalLong readReference(byte[] bytes, int offset) {
    long relativeAddress = LittleEndian.getUnsigned(bytes, offset, addressSpace.addressSize);
    long address = addressSpace.toAbsoluteAddress(relativeAddress);
    return relativeAddress == 0 || address == AddressSpace.UNDEFINED_ADDRESS
        ? OptionalLong.empty()
        : OptionalLong.of(address);
  }

  /** Returns the first path of the object at {@code address}, or null if it has none. */
  public @Nullable String findPath(long address) {
    if (pathsByAddress == null) {
      Map<Long, String> paths = new HashMap<>();
      walkLinks()
          .forEach(entry -> {
            if (entry.link() instanceof Link.Hard hard) {
              paths.putIfAbsent(hard.address(), entry.path());
            }
          });
      pathsByAddress = paths;
    }
    String path = pathsByAddress.get(address);
    if (path == null) {
      // An anonymous object is valid, but an address without an object header must throw.
      readObject(address);
    }
    return path;
  }

  /** Throws a {@link BadFileException} if {@code location} is not within the file. */
  public void checkBounds(ChunkLocation location) {
    addressSpace.checkBounds("chunk", location.address(), location.size());
  }

  /** Reads {@code size} bytes into the start of {@code target}. */
  public void readBytes(long address, byte[] target, int size) {
    addressSpace.readBytes(address, target, size);
  }
}
