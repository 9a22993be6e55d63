package dev.bowyer.sdk.internal.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.ZstdOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.compress.compressors.xz.XZCompressorOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileOpenerTest {
  private final FileOpener opener = new FileOpener(new Configuration(), () -> {});
  private final Random random = new Random(1);
  private final byte[] content = new byte[1_500_000];

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(
      strings = {"flight.c10", "flight.c10.gz", "flight.c10.GZ", "flight.c10.Zst", "flight.c10.XZ"})
  void randomReadsReturnTheContent(String name) throws IOException {
    random.nextBytes(content);
    try (HadoopInput input = open(name, name.endsWith(".c10") ? content : compress(name))) {
      assertThat(input.name()).isEqualTo("flight.c10");
      for (int i = 0; i < 20; i++) {
        int offset = random.nextInt(content.length + 1000);
        ByteBuffer target = ByteBuffer.allocate(random.nextInt(1 << random.nextInt(21)));
        int count = input.read(offset, target);
        int from = Math.min(offset, content.length);
        byte[] expected =
            Arrays.copyOfRange(content, from, Math.min(content.length, from + target.capacity()));
        assertThat(Arrays.mismatch(Arrays.copyOf(target.array(), count), expected)).isEqualTo(-1);
      }
      assertThat(input.length()).isEqualTo(content.length);
      assertThat(input.getDecompressionError()).isEmpty();
    }
  }

  @Test
  void inputsOfOneOpenerCanBeReadConcurrently() throws IOException {
    try (HadoopInput zeros = open("zeros", content);
        HadoopInput ones = open("ones", "\1".repeat(content.length).getBytes(UTF_8))) {
      CompletableFuture<Integer> other =
          CompletableFuture.supplyAsync(() -> countWrongReads(ones, 1));
      assertThat(countWrongReads(zeros, 0)).isZero();
      assertThat(other.join()).isZero();
    }
  }

  @Test
  void readBeyondTheEndReturnsNoBytes() throws IOException {
    try (HadoopInput input = open("flight.c10", content)) {
      assertThat(input.read(3L << 30, ByteBuffer.allocate(8))).isZero();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.gz", "a.bz2", "a.deflate", "a.snappy", "a.lz4", "a.zst", "a.xz"})
  void truncationIsReported(String name) throws IOException {
    fillWithText();
    byte[] compressed = compress(name);
    try (HadoopInput input = open(name, compressed)) {
      ByteBuffer target = ByteBuffer.allocate(content.length + 1);
      assertThat(input.read(0, target)).isEqualTo(content.length);
      assertThat(target.flip().mismatch(ByteBuffer.wrap(content))).isEqualTo(-1);
      assertThat(input.getDecompressionError()).isEmpty();
    }
    for (int truncatedLength :
        new int[] {3, 6, 100, compressed.length * 4 / 5, compressed.length - 1}) {
      try (HadoopInput input = open(name, Arrays.copyOf(compressed, truncatedLength))) {
        assertThat(input.callDecoder(input::length))
            .isGreaterThanOrEqualTo(truncatedLength > 100 ? 800_000 : 0);
        assertThat(input.getDecompressionError()).as("%d bytes", truncatedLength).isPresent();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.gz", "a.bz2", "a.deflate", "a.snappy", "a.lz4", "a.zst", "a.xz"})
  void corruptCompressedDataIsNotAStorageFailure(String name) throws IOException {
    fillWithText();
    byte[] compressed = compress(name);
    int detectedCount = 0;
    for (int offset = 0; offset < 24; offset++) {
      byte[] corrupt = compressed.clone();
      corrupt[offset] ^= (byte) 0x7F;
      try (HadoopInput input = open(name, corrupt)) {
        input.callDecoder(() -> input.read(0, ByteBuffer.allocate(1)));
        detectedCount += input.getDecompressionError().isPresent() ? 1 : 0;
      }
    }
    assertThat(detectedCount).isPositive();
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.gz", "a.bz2", "a.snappy", "a.lz4", "a.zst", "a.xz"})
  void concatenatedStreamsAreRead(String name) throws IOException {
    ByteArrayOutputStream joined = new ByteArrayOutputStream();
    joined.write(compress(name));
    joined.write(compress(name));
    try (HadoopInput input = open(name, joined.toByteArray())) {
      assertThat(input.length()).isEqualTo(2L * content.length);
      assertThat(input.getDecompressionError()).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.gz", "a.bz2", "a.snappy", "a.lz4", "a.zst", "a.xz"})
  void truncationOfALaterStreamIsReported(String name) throws IOException {
    ByteArrayOutputStream stream = new ByteArrayOutputStream();
    try (OutputStream out = openCompressor(name, stream)) {
      out.write("0123456789".repeat(100).getBytes(UTF_8));
    }
    byte[] first = stream.toByteArray();
    for (int length = 1; length < first.length; length++) {
      byte[] file = Arrays.copyOf(first, first.length + length);
      System.arraycopy(first, 0, file, first.length, length);
      try (HadoopInput input = open(name, file)) {
        assertThat(input.length()).isGreaterThanOrEqualTo(1000);
        assertThat(input.getDecompressionError()).as("%d bytes of the second", length).isPresent();
      }
    }
  }

  @Test
  void truncatedBzip2KeepsAllEarlierContent() throws IOException {
    fillWithText();
    byte[] whole = compress("a.bz2");
    byte[] compressed = Arrays.copyOf(whole, whole.length + 100);
    System.arraycopy(whole, 0, compressed, whole.length, 100);
    try (HadoopInput input = open("a.bz2", compressed)) {
      assertThat(input.callDecoder(input::length)).isEqualTo(content.length);
      assertThat(input.getDecompressionError()).isPresent();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"snappy", "lz4"})
  void chunkLengthIsLimitedByItsBlock(String codec) throws IOException {
    Configuration writer = new Configuration();
    writer.setInt("io.compression.codec." + codec + ".buffersize", 4 << 20);
    ByteArrayOutputStream written = new ByteArrayOutputStream();
    CompressionCodec hadoopCodec = new CompressionCodecFactory(writer).getCodecByName(codec);
    try (OutputStream out =
        hadoopCodec.createOutputStream(written, hadoopCodec.createCompressor())) {
      out.write(content);
    }
    byte[] compressed = written.toByteArray();
    try (HadoopInput input = open("a." + codec, compressed)) {
      assertThat(input.length()).isEqualTo(content.length);
      assertThat(input.getDecompressionError()).isEmpty();
    }
    ByteBuffer.wrap(compressed).putInt(0, 1000);
    try (HadoopInput input = open("a." + codec, compressed)) {
      assertThat(input.length()).isZero();
      assertThat(input.getDecompressionError().orElseThrow()).contains("corrupt block");
    }
  }

  @Test
  void lz4FrameFormatIsRejectedWithARemedy() throws IOException {
    byte[] frame = HexFormat.of().parseHex("04224d186440a701000080610000000056740d55");
    try (HadoopInput input = open("a.lz4", frame)) {
      assertThat(input.length()).isZero();
      assertThat(input.getDecompressionError().orElseThrow()).contains("decompress it first");
    }
  }

  private static int countWrongReads(HadoopInput input, int expectedByte) {
    byte[] expected = new byte[1 << 20];
    Arrays.fill(expected, (byte) expectedByte);
    byte[] actual = new byte[expected.length];
    int wrongCount = 0;
    try {
      for (int i = 0; i < 500; i++) {
        input.read(0, ByteBuffer.wrap(actual));
        wrongCount += Arrays.equals(actual, expected) ? 0 : 1;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return wrongCount;
  }

  private HadoopInput open(String name, byte[] compressed) throws IOException {
    Path file = Files.write(directory.resolve(name), compressed);
    return opener.open(new org.apache.hadoop.fs.Path(file.toUri()), compressed.length);
  }

  private void fillWithText() {
    for (int i = 0; i < content.length; i++) {
      content[i] = (byte) ('a' + random.nextInt(8));
    }
  }

  private byte[] compress(String name) throws IOException {
    ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    try (OutputStream out = openCompressor(name.toLowerCase(Locale.ROOT), compressed)) {
      // A long write is one block of several chunks, and short ones are gathered into blocks.
      out.write(content, 0, 600_000);
      for (int offset = 600_000; offset < content.length; offset += 1000) {
        out.write(content, offset, 1000);
      }
    }
    return compressed.toByteArray();
  }

  private static OutputStream openCompressor(String name, OutputStream out) throws IOException {
    if (name.endsWith(".zst")) {
      return new ZstdOutputStream(out);
    }
    return name.endsWith(".xz")
        ? new XZCompressorOutputStream(out, 0)
        : new CompressionCodecFactory(new Configuration())
            .getCodec(new org.apache.hadoop.fs.Path(name))
            .createOutputStream(out);
  }
}
