package dev.bowyer.hdf5.file;

import dev.bowyer.sdk.BadFileException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The messages that describe one object. Each message is parsed on demand. */
final class ObjectHeader {
  /** The message types that the reader uses. */
  enum MessageType {
    DATASPACE(1, "dataspace message"),
    LINK_INFO(2, "link info message"),
    DATATYPE(3, "datatype message"),
    OLD_FILL_VALUE(4, "old fill value message"),
    FILL_VALUE(5, "fill value message"),
    LINK(6, "link message"),
    EXTERNAL_FILES(7, "external data files message"),
    LAYOUT(8, "data layout message"),
    FILTER_PIPELINE(11, "filter pipeline message"),
    ATTRIBUTE(12, "attribute message"),
    CONTINUATION(16, "continuation message"),
    SYMBOL_TABLE(17, "symbol table message"),
    DRIVER_INFO(20, "driver info message"),
    ATTRIBUTE_INFO(21, "attribute info message"),
    CACHE_IMAGE(24, "metadata cache image message");

    private static final List<MessageType> ALL = List.of(values());
    private final int code;
    private final String structureName;

    MessageType(int code, String structureName) {
      this.code = code;
      this.structureName = structureName;
    }
  }

  private record Message(MessageType type, boolean shared, Cursor body) {
    Cursor resolveBody() {
      return shared ? resolveSharedMessage(type, body.duplicateAt(0)) : body.duplicateAt(0);
    }
  }

  private static final String STRUCTURE_NAME = "object header";
  private static final int MAX_PREFIX_SIZE = 40;

  private final List<Message> messages = new ArrayList<>();
  private final Deque<Cursor> continuations = new ArrayDeque<>();
  private final Cursor prefix;
  private final boolean isVersion2;
  private final int flags;

  ObjectHeader(AddressSpace addressSpace, long address) {
    prefix = addressSpace.readPrefix(STRUCTURE_NAME, address, MAX_PREFIX_SIZE);
    isVersion2 = prefix.tryReadSignature("OHDR");
    prefix.checkEquals("version", prefix.readUInt8(), isVersion2 ? 2 : 1);
    flags = prefix.readUInt8();
    if (isVersion2) {
      prefix.skip(((flags & 0x20) != 0 ? 16 : 0) + ((flags & 0x10) != 0 ? 4 : 0));
      long size = prefix.readUnsigned(1 << (flags & 3)) + prefix.position() + 4;
      readMessages(
          addressSpace
              .readStructure(STRUCTURE_NAME, address, size)
              .verifyTrailingChecksum()
              .skip(prefix.position()));
    } else {
      readMessages(
          addressSpace.readStructure(STRUCTURE_NAME, address + 16, prefix.skip(6).readUInt32()));
    }
    Set<Long> visitedAddresses = new HashSet<>();
    long totalSize = 0;
    while (!continuations.isEmpty()) {
      Cursor continuation = continuations.remove();
      long blockAddress = continuation.readAddress();
      long blockSize = continuation.readLength();
      totalSize += blockSize;
      prefix.checkNotVisited("continuation block address", blockAddress, visitedAddresses);
      prefix.checkAtMost("total size of continuation blocks", totalSize, addressSpace.fileSize);
      Cursor block =
          addressSpace.readStructure("object header continuation block", blockAddress, blockSize);
      readMessages(isVersion2 ? block.expectSignature("OCHK").verifyTrailingChecksum() : block);
    }
  }

  private void readMessages(Cursor block) {
    int paddingSize = !isVersion2 ? 3 : (flags & 4) != 0 ? 2 : 0;
    while (block.remaining() >= (isVersion2 ? 4 : 5) + paddingSize) {
      int code = isVersion2 ? block.readUInt8() : block.readUInt16();
      int size = block.readUInt16();
      boolean shared = (block.readUInt8() & 2) != 0;
      block.skip(paddingSize);
      MessageType type =
          MessageType.ALL.stream()
              .filter(candidate -> candidate.code == code)
              .findAny()
              .orElse(null);
      if (type == null) {
        block.skip(size);
      } else if (type == MessageType.CONTINUATION) {
        continuations.add(block.readStructure(type.structureName, size));
      } else {
        messages.add(new Message(type, shared, block.readStructure(type.structureName, size)));
      }
    }
  }

  private Stream<Message> streamMessages(MessageType type) {
    return messages.stream().filter(message -> message.type == type);
  }

  boolean hasMessage(MessageType type) {
    return streamMessages(type).findAny().isPresent();
  }

  List<Cursor> getMessages(MessageType type) {
    return streamMessages(type).map(Message::resolveBody).toList();
  }

  Optional<Cursor> findMessage(MessageType type) {
    return streamMessages(type).findFirst().map(Message::resolveBody);
  }

  Cursor getMessage(MessageType type) {
    return findMessage(type).orElseThrow(() -> createMissingMessageError(type));
  }

  BadFileException createMissingMessageError(MessageType type) {
    return prefix.createError(
        "message types",
        messages.stream().map(Message::type).distinct().toList(),
        "a " + type + " message");
  }

  /** Returns the message that a shared message points to, such as that of a named datatype. */
  static Cursor resolveSharedMessage(MessageType type, Cursor sharedMessage) {
    int version = sharedMessage.readVersion(1, 3);
    if (sharedMessage.readUInt8() == 1 && version == 3) {
      throw createSharedTableError(sharedMessage);
    }
    long address =
        sharedMessage
            .skip(version == 1 ? 6 + sharedMessage.addressSpace.lengthSize : 0)
            .readAddress();
    return new ObjectHeader(sharedMessage.addressSpace, address)
        .streamMessages(type)
        .filter(message -> !message.shared)
        .findFirst()
        .orElseThrow(() ->
            sharedMessage.createError(
                "shared message address",
                address,
                "an object header with an unshared " + type.structureName))
        .resolveBody();
  }

  static BadFileException createSharedTableError(Cursor structure) {
    return new BadFileException(
        "The %s uses a shared object header message table, which is not supported."
            .formatted(structure.describeStructure()));
  }
}
