package dev.bowyer.integration;

import static dev.bowyer.integration.RecordingDirectory.createOutputOptions;
import static dev.bowyer.integration.RecordingDirectory.createReader;
import static dev.bowyer.integration.SuiteEnvironment.createDirectory;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bowyer.synthetic.SyntheticFlight;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.spark.Success$;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Reads input from, and writes bad records and counters to, HDFS, S3 and a flaky file system. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class StorageSuite {
  private static final String SPECIAL_NAME = "June 2024 100% é 飛行";
  private static final String RECORDINGS = "data/" + SPECIAL_NAME;
  private static final String LARGE_RECORDING = "data/large.c10";
  private static final String HDF5_SAMPLE = "data/sample.h5";
  private static final String S3_ROOT = "s3a://flights";
  private static final long SPLIT_COUNT = 4;

  private final SparkSession spark =
      SparkSession.builder()
          .config("spark.hadoop.fs.flaky.impl", FlakyFileSystem.class.getName())
          .config("spark.sql.files.maxPartitionBytes", "1m")
          .getOrCreate();
  private final Path localRoot;
  private final String flakyRoot;
  private final RecordingDirectory recordings;
  private final MiniDFSCluster hdfs;

  StorageSuite() throws IOException {
    localRoot = createDirectory("storage");
    flakyRoot = "flaky:" + localRoot;
    recordings = new RecordingDirectory(localRoot.resolve(RECORDINGS));
    recordings.addRecording("long.c10", 400_000, 0.02);
    for (String name : List.of("a b", "100%", "%41%2F", "[1]{2}", "#+&=?", "полёт 飛行")) {
      recordings.addRecording(name + ".c10", 5_000, 0.2);
    }
    compressInPlace(recordings.addRecording("compressed.c10.gz", 60_000, 0.02));
    Files.copy(Path.of(Hdf5Sample.getPath()), localRoot.resolve(HDF5_SAMPLE));
    new SyntheticFlight()
        .words(800_000)
        .otherPacketFraction(0.9)
        .write(localRoot.resolve(LARGE_RECORDING));

    Configuration hdfsConfiguration = new Configuration();
    hdfsConfiguration.set("dfs.blocksize", "1m");
    hdfs = new MiniDFSCluster.Builder(hdfsConfiguration, createDirectory("hdfs").toFile()).build();
    File dataDirectory = localRoot.resolve("data").toFile();
    Configuration configuration = spark.sparkContext().hadoopConfiguration();
    for (String root : List.of(hdfs.getURI().toString(), S3_ROOT)) {
      var target = new org.apache.hadoop.fs.Path(root + "/data");
      FileUtil.copy(
          dataDirectory, target.getFileSystem(configuration), target, false, configuration);
    }
  }

  @AfterEach
  void disableFaults() {
    FlakyFileSystem.faultsEnabled = false;
    FlakyFileSystem.INJECTED_FAULTS.clear();
  }

  @AfterAll
  void stopHdfs() {
    hdfs.close();
  }

  List<String> listStorageRoots() {
    return List.of("file:" + localRoot, hdfs.getURI().toString(), S3_ROOT);
  }

  @ParameterizedTest
  @MethodSource("listStorageRoots")
  void batchReadSupportsSpecialCharactersInPaths(String root) {
    for (SourceApi api : SourceApi.values()) {
      recordings.assertBatchRead(
          api.createSession(spark), root + "/" + RECORDINGS, root + "/" + api + " " + SPECIAL_NAME);
    }
  }

  /** The tasks of a micro-batch concurrently rename files to one name under {@code metricsPath}. */
  @ParameterizedTest
  @MethodSource("listStorageRoots")
  void streamWritesBadRecordsAndCountersWithoutTaskFailures(String root) throws Throwable {
    List<SparkListenerTaskEnd> attempts =
        TaskEndListener.collectEvents(
            spark,
            () ->
                recordings.assertStreamRead(
                    spark, root + "/" + RECORDINGS, root + "/stream " + SPECIAL_NAME));
    // The master retries tasks, so correct results alone would not reveal a failed attempt.
    assertThat(attempts).extracting(SparkListenerTaskEnd::reason).containsOnly(Success$.MODULE$);
  }

  @ParameterizedTest
  @MethodSource("listStorageRoots")
  void readsHdf5(String root) {
    Hdf5Sample.assertRows(Hdf5Sample.createReader(spark).load(root + "/" + HDF5_SAMPLE));
  }

  @Test
  void splitMakesFewS3Requests() throws IOException {
    FileSystem s3 = FileSystem.get(URI.create(S3_ROOT), spark.sparkContext().hadoopConfiguration());
    // S3A's default input stream divides a long read into several requests.
    assertRequestsPerSplit(
        S3_ROOT, 12, () -> s3.getStorageStatistics().getLong("action_http_get_request"));
  }

  @Test
  void splitMakesFewRequestsToAHighLatencyStore() throws IOException {
    assertRequestsPerSplit(flakyRoot, 6, FlakyFileSystem.REQUEST_COUNT::get);
  }

  @ParameterizedTest
  @EnumSource
  void transientErrorsChangeNoRowAndAreNotBadRecords(SourceApi api) throws IOException {
    FlakyFileSystem.faultsEnabled = true;
    Path outputDirectory = createDirectory("output");
    recordings.assertRows(
        createReader(api.createSession(spark))
            .options(createOutputOptions("flaky:" + outputDirectory))
            .load(flakyRoot + "/" + RECORDINGS));
    recordings.assertOutputFiles(spark, outputDirectory.toString());
    assertThat(outputDirectory.resolve("bad").toFile().listFiles())
        .noneMatch(runDirectory -> new File(runDirectory, "bad_files").exists());
    assertThat(FlakyFileSystem.INJECTED_FAULTS)
        .containsExactlyInAnyOrder(FlakyFileSystem.Fault.values());
  }

  @Test
  void transientErrorsDropNoHdf5Chunk() {
    FlakyFileSystem.faultsEnabled = true;
    Hdf5Sample.assertRows(
        Hdf5Sample.createReader(spark)
            .option("mode", "DROPMALFORMED")
            .load(flakyRoot + "/" + HDF5_SAMPLE));
    assertThat(FlakyFileSystem.INJECTED_FAULTS).isNotEmpty();
  }

  private void assertRequestsPerSplit(String root, int maxRequestCount, LongSupplier requestCounter)
      throws IOException {
    SparkSession session = spark.newSession();
    long fileLength = Files.size(localRoot.resolve(LARGE_RECORDING));
    session.conf().set("spark.sql.files.maxPartitionBytes", fileLength / SPLIT_COUNT + 1);
    long initialCount = requestCounter.getAsLong();
    createReader(session)
        .load(root + "/" + LARGE_RECORDING)
        .write()
        .format("noop")
        .mode("append")
        .save();
    long requestCount = requestCounter.getAsLong() - initialCount;
    System.out.printf(
        "%d requests for %d MiB in %d splits%n", requestCount, fileLength >> 20, SPLIT_COUNT);
    assertThat(requestCount).isBetween(SPLIT_COUNT, maxRequestCount * SPLIT_COUNT);
  }

  private static void compressInPlace(Path file) throws IOException {
    byte[] content = Files.readAllBytes(file);
    try (OutputStream output = new GZIPOutputStream(Files.newOutputStream(file))) {
      output.write(content);
    }
  }
}
