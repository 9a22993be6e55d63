package dev.bowyer.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/** Writes synthetic files in the format of the archetype's sample. */
final class SensorLogWriter {
  private static final long START_MICROS =
      Instant.parse("2025-01-01T00:00:00Z").toEpochMilli() * 1000;
  private static final List<byte[]> SENSOR_NAMES =
      Stream.of(
              "oil_temp",
              "oil_pressure",
              "rpm",
              "fuel_flow",
              "vibration",
              "voltage",
              "current",
              "Δp")
          .map(name -> name.getBytes(UTF_8))
          .toList();

  private SensorLogWriter() {}

  /**
   * Writes {@code recordCount} readings, 10 ms apart, from 64 devices. About 1 in 20 has a null
   * value.
   */
  static void write(Path file, long recordCount, long seed) throws IOException {
    Random random = new Random(seed);
    ByteBuffer record = ByteBuffer.allocate(262).order(ByteOrder.LITTLE_ENDIAN);
    CRC32 crc = new CRC32();
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file), 1 << 20)) {
      for (long i = 0; i < recordCount; i++) {
        record.clear().put((byte) 0xB0).put((byte) 0x57).put((byte) 0);
        record.putLong(START_MICROS + i * 10_000).putShort((short) random.nextInt(64));
        if (random.nextInt(20) == 0) {
          record.put((byte) 0);
        } else {
          record.put((byte) 1).putDouble(random.nextInt(4000) / 4.0);
        }
        record.put(SENSOR_NAMES.get(random.nextInt(SENSOR_NAMES.size())));
        record.put(2, (byte) (record.position() - 3));
        crc.reset();
        crc.update(record.array(), 0, record.position());
        record.putInt((int) crc.getValue());
        out.write(record.array(), 0, record.position());
      }
    }
  }
}
