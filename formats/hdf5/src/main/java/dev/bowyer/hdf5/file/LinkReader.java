package dev.bowyer.hdf5.file;

import dev.bowyer.hdf5.file.ObjectHeader.MessageType;
import dev.bowyer.sdk.BadFileException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads the links of a group from compact storage, dense storage or a symbol table. */
final class LinkReader {
  private static final int LINK_NAME_BTREE_TYPE = 5;

  private record Entry(long creationOrder, String name, Link link) {}

  private final AddressSpace addressSpace;
  private final List<Entry> entries = new ArrayList<>();
  private final Set<Long> visitedAddresses = new HashSet<>();
  private long totalStringLength;

  private LinkReader(AddressSpace addressSpace) {
    this.addressSpace = addressSpace;
  }

  /** Returns the links in creation order if the group tracks it, and otherwise in name order. */
  static Map<String, Link> readLinks(
      AddressSpace addressSpace, long groupAddress, ObjectHeader header) {
    LinkReader reader = new LinkReader(addressSpace);
    header.getMessages(MessageType.LINK).forEach(reader::readLinkMessage);
    header.findMessage(MessageType.LINK_INFO).ifPresent(reader::readDenseLinks);
    header.findMessage(MessageType.SYMBOL_TABLE).ifPresent(reader::readSymbolTable);
    reader.entries.sort(Comparator.comparingLong(Entry::creationOrder).thenComparing(Entry::name));
    Map<String, Link> linksByName = new LinkedHashMap<>();
    for (Entry entry : reader.entries) {
      if (entry.name.isEmpty() || linksByName.put(entry.name, entry.link) != null) {
        throw new BadFileException(
            "Invalid link name in group at byte %d: '%s'. Expected a unique, non-empty name."
                .formatted(groupAddress, entry.name));
      }
    }
    return linksByName;
  }

  private void readLinkMessage(Cursor message) {
    message.readVersion(1, 1);
    int flags = message.readUInt8();
    int linkType = (flags & 8) != 0 ? message.readUInt8() : 0;
    long creationOrder = (flags & 4) != 0 ? message.readUnsigned(8) : 0;
    message.skip((flags & 16) != 0 ? 1 : 0);
    String name = message.readSlice(message.readUnsigned(1 << (flags & 3))).decodeUtf8();
    Link link =
        switch (linkType) {
          case 0 -> new Link.Hard(message.readAddress());
          case 1 -> new Link.Soft(message.readSlice(message.readUInt16()).decodeUtf8());
          case 64 -> new Link.External(message.skip(3).readString(1) + ":" + message.readString(1));
          default -> new Link.External("a target of user-defined link type " + linkType);
        };
    entries.add(new Entry(creationOrder, name, link));
  }

  private void readDenseLinks(Cursor linkInfo) {
    linkInfo.readVersion(0, 0);
    long heapAddress = linkInfo.skip((linkInfo.readUInt8() & 1) != 0 ? 8 : 0).readAddress();
    if (heapAddress != AddressSpace.UNDEFINED_ADDRESS) {
      FractalHeap heap = new FractalHeap(addressSpace, heapAddress);
      new BTreeV2(addressSpace, linkInfo.readAddress(), LINK_NAME_BTREE_TYPE)
          .forEachRecord(
              nameRecord -> readLinkMessage(heap.readObject("link message", nameRecord.skip(4))));
    }
  }

  private void readSymbolTable(Cursor message) {
    long treeAddress = message.readAddress();
    Cursor heapHeader =
        addressSpace
            .readPrefix("local heap header", message.readAddress(), 32)
            .expectSignature("HEAP");
    long heapSize = heapHeader.skip(4).readLength();
    Cursor localHeap =
        addressSpace.readStructure(
            "local heap", heapHeader.skip(addressSpace.lengthSize).readAddress(), heapSize);
    readSubtree(readTreeNode(treeAddress), localHeap);
  }

  private BTreeV1Node readTreeNode(long address) {
    return BTreeV1Node.read(
        addressSpace, address, BTreeV1Node.GROUP_NODE_TYPE, addressSpace.lengthSize);
  }

  private void readSubtree(BTreeV1Node node, Cursor localHeap) {
    for (int i = 0; i < node.childCount(); i++) {
      long childAddress = node.getChildAddress(i);
      node.entries().checkNotVisited("child address", childAddress, visitedAddresses);
      if (node.level() > 0) {
        readSubtree(readTreeNode(childAddress).checkChildOf(node), localHeap);
      } else {
        readSymbolTableNode(childAddress, localHeap);
      }
    }
  }

  private void readSymbolTableNode(long address, Cursor localHeap) {
    int symbolCount =
        addressSpace
            .readStructure("symbol table node", address, 8)
            .expectSignature("SNOD")
            .skip(2)
            .readUInt16();
    long entrySize = addressSpace.lengthSize + addressSpace.addressSize + 24L;
    Cursor symbols =
        addressSpace.readStructure("symbol table node", address + 8, symbolCount * entrySize);
    for (int i = 0; i < symbolCount; i++) {
      Cursor symbol = symbols.duplicateAt(i * entrySize);
      String name = readHeapString(localHeap, symbol.readLength());
      long objectAddress = symbol.readAddress();
      boolean isSoftLink = symbol.readUInt32() == 2;
      Link link =
          isSoftLink
              ? new Link.Soft(readHeapString(localHeap, symbol.skip(4).readUInt32()))
              : new Link.Hard(objectAddress);
      entries.add(new Entry(0, name, link));
    }
  }

  /** Rejects overlapping strings, whose total size could be quadratic in the size of the heap. */
  private String readHeapString(Cursor localHeap, long offset) {
    String string = localHeap.duplicateAt(offset).readString(1);
    totalStringLength += string.length() + 1;
    localHeap.checkAtMost("total string length", totalStringLength, localHeap.size());
    return string;
  }
}
