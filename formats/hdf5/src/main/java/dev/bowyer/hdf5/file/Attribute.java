package dev.bowyer.hdf5.file;

import dev.bowyer.hdf5.file.ObjectHeader.MessageType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * An attribute of an object. Only the name is parsed eagerly, so that a corrupt attribute does not
 * affect the others.
 */
public final class Attribute {
  private static final int ATTRIBUTE_NAME_BTREE_TYPE = 8;

  private final String name;
  private final int flags;
  private final Cursor datatypeMessage;
  private final Cursor dataspaceMessage;
  private final Cursor value;

  private Attribute(Cursor message) {
    int version = message.readVersion(1, 3);
    flags = message.readUInt8() & (version == 1 ? 0 : 3);
    int alignment = version == 1 ? 8 : 1;
    long nameSize = SizeMath.ceilDiv(message.readUInt16(), alignment) * alignment;
    long datatypeSize = SizeMath.ceilDiv(message.readUInt16(), alignment) * alignment;
    long dataspaceSize = SizeMath.ceilDiv(message.readUInt16(), alignment) * alignment;
    name =
        message.skip(version == 3 ? 1 : 0).readStructure("attribute name", nameSize).readString(1);
    datatypeMessage = message.readStructure("datatype message", datatypeSize);
    dataspaceMessage = message.readStructure("dataspace message", dataspaceSize);
    value = message.readStructure("attribute value", message.remaining());
  }

  /** Returns the attributes of an object, sorted by name. */
  static List<Attribute> readAll(AddressSpace addressSpace, ObjectHeader header) {
    List<Cursor> messages = new ArrayList<>(header.getMessages(MessageType.ATTRIBUTE));
    header
        .findMessage(MessageType.ATTRIBUTE_INFO)
        .ifPresent(info -> addDenseAttributes(addressSpace, info, messages));
    return messages.stream()
        .map(Attribute::new)
        .sorted(Comparator.comparing(Attribute::getName))
        .toList();
  }

  private static void addDenseAttributes(
      AddressSpace addressSpace, Cursor attributeInfo, List<Cursor> messages) {
    attributeInfo.readVersion(0, 0);
    long heapAddress =
        attributeInfo.skip((attributeInfo.readUInt8() & 1) != 0 ? 2 : 0).readAddress();
    if (heapAddress == AddressSpace.UNDEFINED_ADDRESS) {
      return;
    }
    FractalHeap heap = new FractalHeap(addressSpace, heapAddress);
    new BTreeV2(addressSpace, attributeInfo.readAddress(), ATTRIBUTE_NAME_BTREE_TYPE)
        .forEachRecord(nameRecord -> {
          Cursor heapId = nameRecord.readStructure("fractal heap ID", 8);
          if ((nameRecord.readUInt8() & 2) != 0) {
            throw ObjectHeader.createSharedTableError(nameRecord);
          }
          messages.add(heap.readObject("attribute message", heapId));
        });
  }

  public String getName() {
    return name;
  }

  public Datatype getDatatype() {
    Cursor message = datatypeMessage.duplicateAt(0);
    return DatatypeParser.parse(
        (flags & 1) == 0
            ? message
            : ObjectHeader.resolveSharedMessage(MessageType.DATATYPE, message));
  }

  public Dataspace getDataspace() {
    Cursor message = dataspaceMessage.duplicateAt(0);
    return Dataspace.parse(
        (flags & 2) == 0
            ? message
            : ObjectHeader.resolveSharedMessage(MessageType.DATASPACE, message));
  }

  /** Returns the elements as they are stored. */
  public Slice getValue() {
    return value
        .duplicateAt(0)
        .readSlice(SizeMath.multiply(getDataspace().getElementCount(), getDatatype().size()));
  }

  /** Returns the bytes of the value if it is a single string. */
  public Optional<Slice> getStringValue(GlobalHeap heap) {
    if (getDataspace().getElementCount() != 1) {
      return Optional.empty();
    }
    Datatype type = getDatatype();
    Slice bytes = getValue();
    if (type instanceof Datatype.FixedString fixedString) {
      return Optional.of(fixedString.stripPadding(bytes.array(), bytes.offset()));
    }
    return type instanceof Datatype.VariableString
        ? Optional.of(heap.readString(bytes.array(), bytes.offset()))
        : Optional.empty();
  }
}
