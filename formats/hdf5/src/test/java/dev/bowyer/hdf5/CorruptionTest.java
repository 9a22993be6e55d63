package dev.bowyer.hdf5;

import static dev.bowyer.hdf5.Fixtures.SOURCE;
import static dev.bowyer.hdf5.Fixtures.createRead;
import static dev.bowyer.hdf5.Fixtures.findOffsets;
import static dev.bowyer.hdf5.ReadAssertions.assertBadFile;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bowyer.sdk.BadFileException;
import dev.bowyer.sdk.Filter;
import dev.bowyer.sdk.testing.Read;
import dev.bowyer.sdk.testing.Read.Outcome;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.DeflaterOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class CorruptionTest {
  /** Field offsets in the only node of the chunk B-tree of the file "one_chunk". */
  private static final int NODE_LEVEL_OFFSET = 5;

  private static final int CHUNK_SIZE_OFFSET = 24;
  private static final int CHUNK_ADDRESS_OFFSET = 48;

  private static ByteBuffer wrapLittleEndian(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  private static int findChunkTree(byte[] file) {
    return findOffsets(file, "TREE\001".getBytes(UTF_8))[0];
  }

  private static int findChunk(byte[] file) {
    return (int) wrapLittleEndian(file).getLong(findChunkTree(file) + CHUNK_ADDRESS_OFFSET);
  }

  private static int findDatasetLength(byte[] file) {
    return findOffsets(file, wrapLittleEndian(new byte[16]).putLong(1_234).putLong(-1).array())[0];
  }

  private static void assertAllRowsDropped(byte[] file, String... expectedReasonParts)
      throws IOException {
    Outcome outcome = createRead(file).run(SOURCE);
    assertThat(outcome.rows()).isEmpty();
    assertThat(outcome.damage()).hasSize(1);
    assertThat(outcome.damage().get(0).reason())
        .startsWith("Cannot read rows 0 to 1233 of /x. ")
        .contains(expectedReasonParts);
  }

  @ParameterizedTest
  @CsvSource({"1, 4096", "4, 33", "50, 1"})
  void dropsRowsOfCorruptChunkFromAllColumnsAndReportsItOnce(int splitCount, int batchSize)
      throws IOException {
    Outcome outcome =
        createRead(Fixtures.corruptIdChunk(Fixtures.getFile("readings")))
            .option("dataset", "name,id,flat")
            .splitCount(splitCount)
            .batchSize(batchSize)
            .run(SOURCE);
    assertThat(outcome.rows())
        .isEqualTo(
            IntStream.range(0, 1_000)
                .filter(i -> i / 100 != 3)
                .mapToObj(i -> List.of("name-" + i, i, (short) i))
                .toList());
    assertThat(outcome.damage())
        .singleElement()
        .satisfies(badRecord -> {
          assertThat(badRecord.length()).isEqualTo(404);
          assertThat(badRecord.harmless()).isFalse();
          assertThat(badRecord.reason())
              .startsWith(
                  "Cannot read rows 300 to 399 of /id. Cannot decode the chunk with filter fletcher32. ")
              .containsPattern(
                  "Invalid checksum: 0x\\p{XDigit}{8}\\. Expected 0x\\p{XDigit}{8}\\.$");
        });
  }

  @Test
  void reportsCorruptChunkWhenFilterSkipsItsFirstRow() throws IOException {
    Outcome outcome =
        createRead(Fixtures.corruptIdChunk(Fixtures.getFile("readings")))
            .option("dataset", "id")
            .option("rowIndex", "true")
            .filter(
                "index_0",
                new Filter.Integers(
                    List.of(new Filter.Range(350, 351), new Filter.Range(399, 400))))
            .run(SOURCE);
    assertThat(outcome.column("id")).containsExactly(400);
    assertThat(outcome.damage()).hasSize(1);
  }

  @Test
  void dropsOneRowForCorruptHeapObject() throws IOException {
    Outcome outcome =
        createRead(Fixtures.corruptNameHeapObject(Fixtures.getFile("readings")))
            .option("dataset", "id,name")
            .run(SOURCE);
    assertThat(outcome.column("id")).hasSize(999).doesNotContain(777);
    assertThat(outcome.damage())
        .singleElement()
        .asString()
        .contains(
            "Cannot read row 777 of /name.",
            "in global heap collection at byte",
            "7 bytes. Expected 8 bytes.");
  }

  @Test
  void rejectsCycleInChunkTree() throws IOException {
    byte[] file = Fixtures.getFile("one_chunk");
    int tree = findChunkTree(file);
    wrapLittleEndian(file)
        .put(tree + NODE_LEVEL_OFFSET, (byte) 1)
        .putLong(tree + CHUNK_ADDRESS_OFFSET, tree);
    assertAllRowsDropped(
        file, "Invalid node level in chunk B-tree node at byte", ": 1. Expected 0.");
  }

  @Test
  void rejectsCycleInGroupTree() {
    byte[] file = Fixtures.getFile("one_chunk");
    int tree = findOffsets(file, "TREE\000".getBytes(UTF_8))[0];
    wrapLittleEndian(file).put(tree + NODE_LEVEL_OFFSET, (byte) 1).putLong(tree + 32, tree);
    assertBadFile(
        createRead(file).option("dataset", "x"),
        "Invalid node level in group B-tree node",
        ": 1. Expected 0.");
    assertBadFile(createRead(file), "Invalid node level in group B-tree node", ": 1. Expected 0.");
  }

  @Test
  void namesStructureAddressActualAndExpectedValue() throws IOException {
    byte[] file = Fixtures.getFile("one_chunk");
    int tree = findChunkTree(file);
    file[tree] = 'X';
    assertAllRowsDropped(
        file,
        "Invalid signature in chunk B-tree node at byte "
            + tree
            + ": 0x58524545. Expected 'TREE'.");
    file[8] = 9;
    assertBadFile(createRead(file), "Invalid version in superblock at byte 0: 9. Expected 0 to 3.");
  }

  @Test
  void rejectsChunkThatInflatesBeyondChunkSize() throws IOException {
    byte[] file = Fixtures.getFile("one_chunk");
    ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    try (DeflaterOutputStream deflater = new DeflaterOutputStream(compressed)) {
      deflater.write(new byte[1 << 20]);
    }
    wrapLittleEndian(file).put(findChunk(file), compressed.toByteArray());
    assertAllRowsDropped(file, "filter deflate", "Invalid decompressed size: over 2277 bytes.");
  }

  @ParameterizedTest
  @CsvSource({
    "0, Invalid zlib header: 0x795e",
    "1, Invalid zlib header: 0x785f",
    "600, Invalid checksum: 0x"
  })
  void detectsFlippedBitInZlibStream(int offset, String expectedReason) throws IOException {
    byte[] file = Fixtures.getFile("one_chunk");
    file[findChunk(file) + offset] ^= 1;
    assertAllRowsDropped(file, expectedReason);
  }

  @Test
  void rejectsZlibStreamWithTruncatedChecksum() throws IOException {
    byte[] file = Fixtures.getFile("one_chunk");
    int sizeOffset = findChunkTree(file) + CHUNK_SIZE_OFFSET;
    int truncatedSize = wrapLittleEndian(file).getInt(sizeOffset) - 1;
    wrapLittleEndian(file).putInt(sizeOffset, truncatedSize);
    assertAllRowsDropped(file, "The input of " + truncatedSize + " bytes is truncated");
  }

  @Test
  void rejectsChunkSizeBeyondEndOfFile() throws IOException {
    byte[] file = Fixtures.getFile("one_chunk");
    wrapLittleEndian(file).putInt(findChunkTree(file) + CHUNK_SIZE_OFFSET, -1);
    assertAllRowsDropped(
        file,
        "Invalid range of chunk: 4294967295 bytes",
        "within the " + file.length + " bytes of the file");
  }

  @Test
  void rejectsShapeAboveSizeLimit() {
    byte[] file = Fixtures.getFile("one_chunk");
    wrapLittleEndian(file).putLong(findDatasetLength(file), 1L << 50);
    assertBadFile(
        createRead(file),
        "Invalid dataset shape for a file of " + file.length + " bytes: [" + (1L << 50) + "]");
  }

  @Test
  void rejectsExcessiveChunkCountInsteadOfReportingEachChunk() {
    byte[] file = Fixtures.getFile("one_chunk");
    int tree = findChunkTree(file);
    byte[] layoutFields = wrapLittleEndian(new byte[12]).putLong(tree).putInt(1_234).array();
    wrapLittleEndian(file)
        .putLong(findDatasetLength(file), 100_000_000)
        .putInt(findOffsets(file, layoutFields)[0] + 8, 1)
        .put(tree, (byte) 0);
    assertBadFile(
        createRead(file),
        "Invalid chunk count for a file of " + file.length + " bytes: 100000000.");
  }

  @Test
  void rejectsOversizedRowOnlyIfItsColumnIsSelected() throws IOException {
    Read read = createRead("oversized_rows").option("group", "/");
    assertBadFile(read, "exceeds the limit of 64 MiB. Increase rowDims (1)");
    assertThat(read.columns("small").run(SOURCE).rows()).hasSize(2);
  }

  @Test
  void reportsActualAndExpectedSizeOfTruncatedFile() {
    byte[] file = Fixtures.getFile("readings");
    assertBadFile(
        createRead(Arrays.copyOf(file, 5_000)).option("dataset", "id"),
        "it has 5000 bytes, but its superblock specifies " + file.length);
  }

  @Test
  void identifiesOtherFileFormats() {
    assertBadFile(
        createRead("CDF\001 and so on".getBytes(UTF_8)), "classic netCDF", "nccopy -k nc4");
    assertBadFile(createRead("\016\003\023\001 and so on".getBytes(UTF_8)), "HDF4", "h4toh5");
    assertBadFile(
        createRead("x".getBytes(UTF_8)), "Invalid file signature: 0x78.", "not an HDF5 file");
  }

  @ParameterizedTest
  @CsvSource({
    "family_earliest, the family driver is not supported",
    "family_latest, the family driver is not supported",
    "split, split or multi file",
    "cache_image, metadata cache image is not supported"
  })
  void namesTheUnsupportedFeatureOfAnIntactFile(String name, String expectedMessage) {
    assertBadFile(createRead(Fixtures.getEntry(name + ".rejected")), expectedMessage);
  }

  /** Excludes the files that are slow to read, because they are large or have large rows. */
  static Stream<String> listSmallFiles() {
    return Fixtures.listNames(".h5")
        .filter(name -> Fixtures.getFile(name).length < 200_000)
        .filter(name -> !List.of("oversized_rows", "mixed_row_sizes", "channels").contains(name));
  }

  /** {@link Read} also fails if a task leaks Arrow memory. */
  @ParameterizedTest(name = "{0}")
  @MethodSource("listSmallFiles")
  void randomMutationsYieldRowsOrBadFileException(String name) throws IOException {
    Random random = new Random(name.hashCode());
    List<Object> paths = createRead(name).option("view", "tree").run(SOURCE).column("path");
    for (int round = 0; round < Integer.getInteger("bowyer.rounds", 40); round++) {
      byte[] file = Fixtures.getFile(name);
      for (int i = 0; i <= file.length / 2_000; i++) {
        file[random.nextInt(file.length)] =
            (byte) (random.nextBoolean() ? random.nextInt() : random.nextInt(5) - 1);
      }
      String dataset = (String) paths.get(1 + random.nextInt(Math.min(20, paths.size() - 1)));
      for (Read read :
          List.of(
              createRead(file).option("view", "tree"),
              createRead(file).option("view", "attributes"),
              createRead(file)
                  .option("dataset", dataset)
                  .option("coordinates", "true")
                  .option("rowDims", round % 2 == 0 ? "1" : "all"))) {
        try {
          assertThat(read.limit(2_000).run(SOURCE).damage())
              .allSatisfy(badRecord ->
                  assertThat(badRecord.offset() + badRecord.length())
                      .isBetween(0L, (long) file.length));
        } catch (BadFileException e) {
          assertThat(e).hasMessageEndingWith(".");
        }
      }
    }
  }
}
