package ${package};

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Arrays.asList;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bowyer.sdk.testing.Read;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;

/** Unit tests of the decoder. They need no Spark session. */
class DecoderTest {
  @Test
  void decodesEachColumn() throws IOException {
    var read = createRead(encodeReading(5, "oil", 81.5), encodeReading(6, "Öl", null)).run(new Decoder(0));
    assertThat(read.rows())
        .containsExactly(asList(5L, 40_000, "oil", 81.5), asList(6L, 40_000, "Öl", null));
    assertThat(read.counts()).containsEntry("missing_values", 1L);
  }

  @Test
  void addsTheClockOffset() throws IOException {
    var read = createRead(encodeReading(5, "oil", null)).columns("time").run(new Decoder(2));
    assertThat(read.rows()).containsExactly(List.of(2_000_005L));
  }

  @Test
  void aFlippedBitSkipsOnlyOneRecord() throws IOException {
    byte[] flipped = encodeReading(0, "b", null);
    flipped[5] ^= 1;
    Read file = createRead(encodeReading(0, "a", null), flipped, encodeReading(0, "c", null));
    var read = file.columns("sensor").run(new Decoder(0));
    assertThat(read.rows()).containsExactly(List.of("a"), List.of("c"));
    assertThat(read.damage())
        .containsExactly(new Read.Damage(19, 19, "the checksum does not match", false));
  }

  @Test
  void aShortBodyIsABadRecord() throws IOException {
    var read = createRead(encodeRecord(new byte[9])).run(new Decoder(0));
    assertThat(read.rows()).isEmpty();
    assertThat(read.damage())
        .containsExactly(new Read.Damage(0, 16, "the body is too short", false));
  }

  private static byte[] encodeReading(long micros, String sensor, Double value) {
    ByteBuffer body = ByteBuffer.allocate(255).order(LITTLE_ENDIAN);
    body.putLong(micros).putShort((short) 40_000).put((byte) (value == null ? 0 : 1));
    if (value != null) {
      body.putDouble(value);
    }
    body.put(sensor.getBytes(UTF_8));
    return encodeRecord(Arrays.copyOf(body.array(), body.position()));
  }

  private static byte[] encodeRecord(byte[] body) {
    ByteBuffer record = ByteBuffer.allocate(body.length + 7).order(LITTLE_ENDIAN);
    record.put((byte) 0xB0).put((byte) 0x57).put((byte) body.length).put(body);
    CRC32 crc = new CRC32();
    crc.update(record.array(), 0, record.position());
    return record.putInt((int) crc.getValue()).array();
  }

  private static Read createRead(byte[]... records) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Arrays.stream(records).forEach(bytes::writeBytes);
    return new Read(bytes.toByteArray());
  }
}
