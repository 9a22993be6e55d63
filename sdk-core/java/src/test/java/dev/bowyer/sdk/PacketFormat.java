package dev.bowyer.sdk;

import java.nio.ByteBuffer;
import java.util.Map;

/** The format of {@code test-vectors/record-splitting.json}, which describes it. */
class PacketFormat extends RecordFormat {
  static final byte SYNC = (byte) 0xA5;
  static final byte UNVERIFIED = 1;
  static final byte VERIFIED = 2;
  static final byte CONTAINER = 3;
  static final byte PADDING = 4;
  static final byte EMPTY = 5;

  private final Column.OfLong offsets = longColumn("offset", "");
  private final int headerLength;
  private final Splitting splitting;
  private boolean hasReadHeader;

  PacketFormat(Map<String, String> options) {
    super(40);
    headerLength = Integer.parseInt(options.getOrDefault("headerLength", "0"));
    splitting =
        switch (options.getOrDefault("splitting", "markers")) {
          case "fixed" -> new Splitting.Fixed(Integer.parseInt(options.get("recordLength")));
          case "none" -> new Splitting.None();
          default -> new Splitting.Markers();
        };
  }

  @Override
  protected int readHeader(ByteBuffer head) {
    hasReadHeader = true;
    return headerLength;
  }

  @Override
  protected Splitting splitting() {
    return hasReadHeader ? splitting : super.splitting();
  }

  @Override
  protected Frame frame(ByteBuffer bytes) {
    if (bytes.get(0) != SYNC) {
      return Frame.invalid("no sync");
    } else if (bytes.limit() < 3) {
      return Frame.needMore();
    }
    int length = 3 + (bytes.get(2) & 0xFF);
    return switch (bytes.get(1)) {
      case UNVERIFIED -> Frame.record(length);
      case VERIFIED -> Frame.verified(length);
      case CONTAINER, PADDING -> Frame.skip(length);
      case EMPTY -> Frame.record(0);
      default -> Frame.invalid("unknown type");
    };
  }

  @Override
  protected boolean mayEnclose(ByteBuffer bytes) {
    return bytes.get(1) == CONTAINER;
  }

  @Override
  protected void decode(ByteBuffer record, long offset) {
    offsets.set(offset);
    endRow();
  }
}
