package dev.bowyer.benchmarks;

import java.util.List;
import java.util.function.ToLongFunction;
import org.apache.commons.io.FileUtils;

/** Benchmarks that I/O should dominate, against baselines that decode nothing. */
final class StorageBenchmarks {
  private static final int WORDS_PER_SMALL_FILE = 1000;

  private static final BenchmarkInput MOSTLY_VIDEO =
      FlightInputs.createInput(
          "mostly-video", 8_000_000, flight -> flight.otherPacketFraction(0.97));

  private static final BenchmarkInput SMALL_FILES =
      new BenchmarkInput(
          "small-files",
          5000L * WORDS_PER_SMALL_FILE,
          (config, size, directory) -> {
            for (long i = 0; i < getSmallFileCount(size); i++) {
              FlightInputs.createGenerator(
                      config, Math.min(WORDS_PER_SMALL_FILE, size - i * WORDS_PER_SMALL_FILE))
                  .seed(config.seed() + i)
                  .write(directory.resolve(i + ".c10"));
            }
          });

  private static final ReaderUnderTest BOWYER_ON_VIDEO =
      Arinc429Benchmarks.WORDS.copyWith(
          "Bowyer, 97% video", Arinc429Benchmarks.BOWYER_JVM, MOSTLY_VIDEO);

  /** Measures Spark's cost for the words alone, with no input read. */
  private static final ReaderUnderTest UPPER_BOUND_ON_VIDEO =
      UpperBoundBaseline.create("mostly-video", MOSTLY_VIDEO, Arinc429Benchmarks.WORDS_TABLE);

  private static final JvmConfig BYTE_READER_JVM = JvmConfig.named("Reading the bytes");
  private static final ReaderUnderTest VIDEO_BYTES =
      createByteReader("97% video", MOSTLY_VIDEO, FlightInputs.RECORDING_FILE_NAME);
  private static final ReaderUnderTest SMALL_FILE_BYTES =
      createByteReader("small files", SMALL_FILES, "");

  private static final ReaderUnderTest BOWYER_ON_SMALL_FILES =
      ReaderUnderTest.of(
          "Bowyer, small files",
          Arinc429Benchmarks.BOWYER_JVM,
          SMALL_FILES,
          (spark, directory) -> spark.read().format("arinc429").load(directory.toString()));

  private static final ReaderUnderTest BINARY_FILE =
      ReaderUnderTest.of(
          "binaryFile",
          JvmConfig.named("binaryFile"),
          SMALL_FILES,
          (spark, directory) ->
              spark.read().format("binaryFile").load(directory.toString()).select("content"));

  private StorageBenchmarks() {}

  static List<Comparison> getComparisons() {
    ToLongFunction<BenchmarkConfig> fileCount =
        config -> getSmallFileCount(SMALL_FILES.getScaledSize(config));
    ResultCheck videoCheck = createByteCountCheck(MOSTLY_VIDEO, FlightInputs.RECORDING_FILE_NAME);
    String smallFilesWorkload = "5,000 small files, every column";
    return List.of(
        Comparison.of(
                "other-packets", "97% other packets, every column", BOWYER_ON_VIDEO, VIDEO_BYTES)
            .withResultCheck(videoCheck)
            .withTargets(0.8, 1.0),
        Comparison.of(
                "other-packets",
                "97% other packets, upper bound",
                UPPER_BOUND_ON_VIDEO,
                VIDEO_BYTES)
            .withQueries(Query.EVERY_COLUMN)
            .withResultCheck(videoCheck),
        Comparison.of("small-files", smallFilesWorkload, BOWYER_ON_SMALL_FILES, SMALL_FILE_BYTES)
            .withResultCheck(createByteCountCheck(SMALL_FILES, ""))
            .withTargets(0.8, 1.0),
        Comparison.of("small-files", smallFilesWorkload, BOWYER_ON_SMALL_FILES, BINARY_FILE)
            .withResultCheck(new ResultCheck.RowCounts(SMALL_FILES::getScaledSize, fileCount)));
  }

  /** Returns a reader of {@code relativePath} in {@code input}. Its row count is the byte count. */
  private static ReaderUnderTest createByteReader(
      String name, BenchmarkInput input, String relativePath) {
    return new ReaderUnderTest(
        "A Spark job that only reads the bytes, " + name,
        BYTE_READER_JVM,
        input,
        (spark, directory, query) ->
            new QueryResult(
                ByteReaderJob.readBytes(spark, directory.resolve(relativePath).toUri()), ""));
  }

  /** Checks that the reader returns every word, and that the baseline reads every byte. */
  private static ResultCheck createByteCountCheck(BenchmarkInput input, String relativePath) {
    return new ResultCheck.RowCounts(
        input::getScaledSize,
        config -> FileUtils.sizeOf(input.ensureGenerated(config).resolve(relativePath).toFile()));
  }

  private static long getSmallFileCount(long wordCount) {
    return (wordCount + WORDS_PER_SMALL_FILE - 1) / WORDS_PER_SMALL_FILE;
  }
}
