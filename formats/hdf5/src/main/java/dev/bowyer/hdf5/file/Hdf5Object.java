package dev.bowyer.hdf5.file;

import dev.bowyer.hdf5.file.ObjectHeader.MessageType;
import dev.bowyer.sdk.BadFileException;
import java.util.List;
import java.util.Map;

/** A group, a dataset or a named datatype. */
public final class Hdf5Object {
  private static final int FILL_TIME_NEVER = 1;

  private final AddressSpace addressSpace;
  private final long address;
  private final ObjectHeader header;

  Hdf5Object(AddressSpace addressSpace, long address) {
    this.addressSpace = addressSpace;
    this.address = address;
    this.header = new ObjectHeader(addressSpace, address);
    if (!isGroup() && !header.hasMessage(MessageType.DATATYPE)) {
      throw header.createMissingMessageError(MessageType.DATATYPE);
    }
  }

  public long getAddress() {
    return address;
  }

  public boolean isGroup() {
    return header.hasMessage(MessageType.SYMBOL_TABLE) || header.hasMessage(MessageType.LINK_INFO);
  }

  public boolean isDataset() {
    return !isGroup()
        && (header.hasMessage(MessageType.LAYOUT) || header.hasMessage(MessageType.DATASPACE));
  }

  /** Returns the datatype of a dataset or a named datatype. */
  public Datatype getDatatype() {
    return DatatypeParser.parse(header.getMessage(MessageType.DATATYPE));
  }

  /** Returns the dataspace of a dataset. */
  public Dataspace getDataspace() {
    return Dataspace.parse(header.getMessage(MessageType.DATASPACE));
  }

  /** Returns the filters of a dataset, in the order in which the writer applied them. */
  public List<FilterSpec> getFilters() {
    return header
        .findMessage(MessageType.FILTER_PIPELINE)
        .map(FilterSpec::parsePipeline)
        .orElse(List.of());
  }

  /** Returns the storage layout of a dataset. */
  public Layout getLayout() {
    if (header.hasMessage(MessageType.EXTERNAL_FILES)) {
      throw new BadFileException("External raw storage is not supported.");
    }
    return new LayoutParser(
            header.getMessage(MessageType.LAYOUT),
            getDataspace(),
            getDatatype().size(),
            !getFilters().isEmpty())
        .parseLayout();
  }

  /** Returns the value of the unwritten elements of a dataset. An empty slice means all zeros. */
  public Slice getFillValue() {
    Cursor message = header.findMessage(MessageType.FILL_VALUE).orElse(null);
    if (message == null) {
      return header
          .findMessage(MessageType.OLD_FILL_VALUE)
          .map(this::readFillValue)
          .orElse(Slice.EMPTY);
    }
    int fillTime;
    boolean isDefined;
    if (message.readVersion(1, 3) < 3) {
      fillTime = message.skip(1).readUInt8();
      isDefined = message.readUInt8() != 0;
    } else {
      int flags = message.readUInt8();
      fillTime = flags >> 2 & 3;
      isDefined = (flags & 0x20) != 0;
    }
    return isDefined && fillTime != FILL_TIME_NEVER ? readFillValue(message) : Slice.EMPTY;
  }

  private Slice readFillValue(Cursor message) {
    long size = message.readUInt32();
    if (size != 0) {
      message.checkEquals("value size", size, getDatatype().size());
    }
    return message.readSlice(size);
  }

  public List<Attribute> readAttributes() {
    return Attribute.readAll(addressSpace, header);
  }

  Map<String, Link> readLinks() {
    return LinkReader.readLinks(addressSpace, address, header);
  }
}
