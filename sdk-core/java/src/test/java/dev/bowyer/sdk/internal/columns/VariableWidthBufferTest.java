package dev.bowyer.sdk.internal.columns;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bowyer.sdk.BadRecordException;
import dev.bowyer.sdk.ColumnType.Scalar;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VarBinaryVector;
import org.junit.jupiter.api.Test;

class VariableWidthBufferTest {
  @Test
  void storesEveryLengthFromEveryIndex() {
    byte[] source = new byte[40];
    new Random(1).nextBytes(source);
    ColumnBuffer column = ColumnBuffer.create("raw", Scalar.BINARY);
    column.reset(true, null);
    List<byte[]> expected = new ArrayList<>();
    for (ByteOrder order : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
      for (int start = 0; start <= 10; start++) {
        for (int end = start; end <= start + 20; end++) {
          column.setBytes(ByteBuffer.wrap(source, 0, end).order(order), start, end - start);
          column.endRow();
          expected.add(Arrays.copyOfRange(source, start, end));
        }
      }
    }

    try (RootAllocator allocator = new RootAllocator();
        VarBinaryVector vector = new VarBinaryVector("raw", allocator)) {
      column.copyTo(vector);
      for (int row = 0; row < expected.size(); row++) {
        assertThat(vector.get(row)).isEqualTo(expected.get(row));
      }
    }
  }

  @Test
  void rejectsAnInvalidByteOnlyInsideTheValue() {
    ColumnBuffer column = ColumnBuffer.create("name", Scalar.STRING);
    for (int length = 1; length <= 20; length++) {
      for (int invalidIndex = 0; invalidIndex < 30; invalidIndex++) {
        ByteBuffer source = ByteBuffer.allocate(30).put(invalidIndex, (byte) 0xFF);
        int valueLength = length;
        if (invalidIndex >= 5 && invalidIndex < 5 + length) {
          assertThatThrownBy(() -> column.setBytes(source, 5, valueLength))
              .isInstanceOf(BadRecordException.class);
        } else {
          column.setBytes(source, 5, length);
        }
      }
    }
  }

  @Test
  void validatesUtf8AsTheJdkDoes() {
    int[] boundaries = {
      0, 0x7F, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0, 0xC1, 0xC2, 0xDF, 0xE0, 0xE1, 0xED, 0xEF,
      0xF0, 0xF1, 0xF4, 0xF5
    };
    int count = boundaries.length;
    CharsetDecoder decoder = UTF_8.newDecoder();
    ByteBuffer bytes = ByteBuffer.allocate(4);
    CharBuffer characters = CharBuffer.allocate(4);
    for (int combination = 0; combination < count * count * count * count; combination++) {
      for (int i = 0, digits = combination; i < 4; i++, digits /= count) {
        bytes.put(i, (byte) boundaries[digits % count]);
      }
      boolean expected = !decoder.reset().decode(bytes.clear(), characters.clear(), true).isError();

      assertThat(Bytes.isUtf8(bytes, 0, 4)).isEqualTo(expected);
    }
  }
}
