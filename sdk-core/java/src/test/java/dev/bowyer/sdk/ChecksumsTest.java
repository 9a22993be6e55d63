package dev.bowyer.sdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Random;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;

class ChecksumsTest {
  @Test
  void crc32EqualsTheJdksForEveryLengthAndByteOrder() {
    byte[] bytes = new byte[300];
    new Random(1).nextBytes(bytes);
    for (ByteBuffer buffer :
        List.of(
            ByteBuffer.wrap(bytes),
            ByteBuffer.allocate(303).put(3, bytes).slice(3, 300).order(ByteOrder.LITTLE_ENDIAN),
            ByteBuffer.allocateDirect(bytes.length).put(bytes).order(ByteOrder.LITTLE_ENDIAN))) {
      for (int length = 0; length <= bytes.length; length++) {
        int index = bytes.length - length;
        CRC32 expected = new CRC32();
        expected.update(bytes, index, length);

        assertThat(Checksums.computeCrc32(buffer, index, length))
            .isEqualTo((int) expected.getValue());
      }
    }
  }

  @Test
  void crc32RejectsARangePastTheLimit() {
    assertThatThrownBy(() -> Checksums.computeCrc32(ByteBuffer.allocate(32).limit(20), 5, 16))
        .isInstanceOf(IndexOutOfBoundsException.class);
  }
}
