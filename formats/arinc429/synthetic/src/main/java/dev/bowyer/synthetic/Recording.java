package dev.bowyer.synthetic;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Writes a Chapter 10 file packet by packet, and assigns sequence numbers per channel. */
public final class Recording implements Closeable {
  private final OutputStream out;
  private final Map<Integer, Integer> packetCountByChannel = new HashMap<>();
  private long position;

  /** Starts a recording on {@code out}. Closing the recording closes {@code out}. */
  public Recording(OutputStream out) {
    this.out = out;
  }

  /** Writes {@code packets} to {@code file}, creating its parent directories, and returns it. */
  public static Path write(Path file, Packet... packets) throws IOException {
    try (Recording recording =
        new Recording(Files.newOutputStream(SyntheticFlight.createParentDirectories(file)))) {
      for (Packet packet : packets) {
        recording.add(packet);
      }
    }
    return file;
  }

  /** Appends a packet and returns its byte range. */
  public ByteRange add(Packet packet) throws IOException {
    return add(serializeWithSequenceNumber(packet));
  }

  /** Appends arbitrary bytes, such as a truncated packet, and returns their byte range. */
  public ByteRange add(byte[] bytes) throws IOException {
    out.write(bytes);
    ByteRange span = new ByteRange(position, bytes.length);
    position = span.end();
    return span;
  }

  /** Appends a packet with the byte at {@code offset} inverted, and returns its byte range. */
  public ByteRange addCorrupt(Packet packet, int offset) throws IOException {
    byte[] bytes = serializeWithSequenceNumber(packet);
    bytes[offset] = (byte) ~bytes[offset];
    return add(bytes);
  }

  /** Returns the number of bytes written. */
  public long position() {
    return position;
  }

  @Override
  public void close() throws IOException {
    out.close();
  }

  private byte[] serializeWithSequenceNumber(Packet packet) {
    return packet
        .setSequenceNumber(packetCountByChannel.merge(packet.getChannel(), 1, Integer::sum) - 1)
        .bytes();
  }
}
