package dev.bowyer.sdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Named.named;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.bowyer.sdk.testing.Read;
import dev.bowyer.sdk.testing.Read.Damage;
import dev.bowyer.sdk.testing.Read.Outcome;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** How a file is divided into records and corrupt ranges, by a Java and by a Rust decoder. */
class RecordSplittingTest {
  private static final Map<String, Class<?>> ERROR_TYPES =
      Map.of("badFile", BadFileException.class, "splitMismatch", IllegalStateException.class);

  record TestVectors(List<String> description, List<TestCase> cases) {}

  record TestCase(
      String name,
      Map<String, String> options,
      String content,
      Integer splitSize,
      List<Long> offsets,
      List<ExpectedDamage> damage,
      ExpectedError error) {}

  record ExpectedDamage(String kind, long offset, long length, String reason) {
    Damage toDamage() {
      return new Damage(offset, length, reason, kind.equals("harmless"));
    }
  }

  record ExpectedError(String type, String message) {}

  static Stream<Named<TestCase>> readTestVectors() throws IOException {
    File file = new File("../test-vectors/record-splitting.json");
    return new ObjectMapper()
        .readValue(file, TestVectors.class).cases().stream()
            .map(testCase -> named(testCase.name(), testCase));
  }

  @ParameterizedTest
  @MethodSource("readTestVectors")
  void testVectorHasTheExpectedResultAtEverySplitSize(TestCase testCase) throws Exception {
    byte[] content = parseContent(testCase.content());
    Map<String, String> options = Objects.requireNonNullElse(testCase.options(), Map.of());
    IntStream splitSizes =
        testCase.splitSize() == null
            ? IntStream.iterate(content.length + 1, size -> size > 0, size -> size * 7 / 8)
            : IntStream.of(testCase.splitSize());
    for (int splitSize : splitSizes.toArray()) {
      checkResult(testCase, () -> readWithJava(content, options, splitSize));
    }
    int splitSize = Objects.requireNonNullElse(testCase.splitSize(), 16);
    checkResult(testCase, () -> readWithRust(content, options, splitSize));
  }

  @Test
  void javaAndRustHaveTheSameResultForRandomFiles() throws Exception {
    Random random = new Random(1);
    for (int i = 0; i < 300; i++) {
      byte[] content = createRandomFile(random);
      int splitSize = 20 + random.nextInt(content.length);
      assertThat(summarize(() -> readWithJava(content, Map.of(), splitSize)))
          .as("split size %d of %s", splitSize, HexFormat.of().formatHex(content))
          .isEqualTo(summarize(() -> readWithRust(content, Map.of(), splitSize)));
    }
  }

  @Test
  void aCorruptFileThatExceedsTheWindowHasTheSameResultAtEverySplitSize() throws IOException {
    Random random = new Random(1);
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    List<Object> expectedOffsets = new ArrayList<>();
    while (file.size() < 400_000) {
      expectedOffsets.add((long) file.size());
      file.writeBytes(createPacket(PacketFormat.VERIFIED, new byte[random.nextInt(38)]));
      file.writeBytes(new byte[random.nextInt(50) == 0 ? 1 + random.nextInt(900) : 0]);
    }
    Outcome unsplit = readWithJava(file.toByteArray(), Map.of(), file.size());
    assertThat(unsplit.column("offset")).isEqualTo(expectedOffsets);
    for (int splitSize : List.of(997, 65_536, 150_001)) {
      assertThat(readWithJava(file.toByteArray(), Map.of(), splitSize)).isEqualTo(unsplit);
    }
  }

  @Test
  void aNegativeLengthMakesABadFile() {
    Map<String, String> recordLength = Map.of("splitting", "fixed", "recordLength", "-1");
    assertThatThrownBy(() -> readWithJava(new byte[100], recordLength, 100))
        .isInstanceOf(BadFileException.class)
        .hasMessage("the record length is -1, and the format allows 1 to 40");
    assertThatThrownBy(() -> readWithJava(new byte[100], Map.of("headerLength", "-7"), 100))
        .isInstanceOf(BadFileException.class)
        .hasMessage("the header length is negative: -7");
  }

  @Test
  void anExceptionFromDecodeIsAttributedToItsRecord() throws IOException {
    Read read = new Read(parseContent("A501020000*3"));
    Outcome outcome = read.run(createFailingFormat(5, new BadFileException("a newer version")));
    assertThat(outcome.column("offset")).containsExactly(0L, 10L);
    assertThat(outcome.damage()).containsExactly(new Damage(5, 5, "a newer version", false));

    RuntimeException bug = new IndexOutOfBoundsException();
    assertThatThrownBy(() -> read.run(createFailingFormat(5, bug)))
        .hasMessageContaining("at offset 5")
        .hasCause(bug);
  }

  private static void checkResult(TestCase testCase, Callable<Outcome> read) throws Exception {
    if (testCase.error() != null) {
      assertThatThrownBy(read::call)
          .isExactlyInstanceOf(ERROR_TYPES.get(testCase.error().type()))
          .hasMessage(testCase.error().message());
      return;
    }
    Outcome outcome = read.call();
    assertThat(outcome.column("offset")).isEqualTo(testCase.offsets());
    assertThat(outcome.damage())
        .isEqualTo(testCase.damage().stream().map(ExpectedDamage::toDamage).toList());
  }

  /** Returns the rows and corrupt ranges, or the message of a split mismatch. */
  private static Object summarize(Callable<Outcome> read) throws Exception {
    try {
      Outcome outcome = read.call();
      return List.of(outcome.rows(), outcome.damage());
    } catch (IllegalStateException e) {
      return e.getMessage();
    }
  }

  private static Outcome readWithJava(byte[] content, Map<String, String> options, int splitSize)
      throws IOException {
    return new Read(content).splitSize(splitSize).run(new PacketFormat(options));
  }

  private static Outcome readWithRust(byte[] content, Map<String, String> options, int splitSize)
      throws IOException {
    Read read = new Read(content).splitSize(splitSize);
    options.forEach(read::option);
    return read.run(new FixtureSource());
  }

  private static PacketFormat createFailingFormat(long failingOffset, RuntimeException exception) {
    return new PacketFormat(Map.of()) {
      @Override
      protected void decode(ByteBuffer record, long offset) {
        super.decode(record, offset);
        if (offset == failingOffset) {
          throw exception;
        }
      }
    };
  }

  /** Returns packets of every type, some of which are nested, incomplete or too long. */
  private static byte[] createRandomFile(Random random) {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    for (int count = 1 + random.nextInt(60); count > 0; count--) {
      byte[] packet = createRandomPacket(random);
      if (random.nextInt(4) == 0) {
        packet = createPacket(1 + random.nextInt(4), packet);
      }
      boolean resized = random.nextInt(8) == 0;
      file.writeBytes(resized ? Arrays.copyOf(packet, 1 + random.nextInt(20)) : packet);
    }
    return file.toByteArray();
  }

  private static byte[] createRandomPacket(Random random) {
    int maxPayloadLength = random.nextInt(10) == 0 ? 120 : 12;
    return createPacket(1 + random.nextInt(5), new byte[random.nextInt(maxPayloadLength)]);
  }

  private static byte[] createPacket(int type, byte[] payload) {
    ByteBuffer packet = ByteBuffer.allocate(3 + payload.length).put(PacketFormat.SYNC);
    return packet.put((byte) type).put((byte) payload.length).put(payload).array();
  }

  private static byte[] parseContent(String content) {
    StringBuilder hex = new StringBuilder();
    for (String group : content.split(" ", -1)) {
      String[] parts = group.split("\\*", -1);
      hex.append(parts[0].repeat(parts.length == 1 ? 1 : Integer.parseInt(parts[1])));
    }
    return HexFormat.of().parseHex(hex);
  }
}
