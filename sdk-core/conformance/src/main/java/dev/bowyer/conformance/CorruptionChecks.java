package dev.bowyer.conformance;

import dev.bowyer.conformance.Mutation.Kind;
import dev.bowyer.conformance.ReadDigest.FileDigest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;

/** Reads corrupt copies of the samples, all in one query for each mode. */
final class CorruptionChecks {
  static final String CRASH_REMEDY =
      "corrupt input must not cause a panic or an unexpected exception. Check each length, count and index"
          + " from the file before using it, and report the record or the file as bad.";
  private static final String MODE_REMEDY =
      "report corrupt data and continue at the next valid record, whatever the mode, and do not"
          + " discard rows that are already in the current batch. The SDK applies the mode.";

  private final FormatUnderTest tested;
  private final Path directory;
  private final List<CorruptCopy> copies;

  /** The samples and their copies under {@code PERMISSIVE}, with which other reads are compared. */
  private final ReadDigest permissive;

  CorruptionChecks(FormatUnderTest tested) throws IOException {
    this.tested = tested;
    this.directory = tested.directory.resolve("corrupt");
    this.copies = CorruptCopy.writeAll(tested.samples, directory);
    DataFrameReader reader =
        createReader(tested.spark, "PERMISSIVE")
            .schema(tested.schema.add(ReadDigest.CORRUPT, DataTypes.StringType));
    this.permissive =
        read(
            "with mode=PERMISSIVE",
            CRASH_REMEDY,
            () -> reader.load(directory.toString(), tested.sampleDirectory.toString()));
  }

  void checkNoCrash() {
    for (CorruptCopy copy : copies) {
      boolean gaveRows = permissive.getDigest(copy.name()).rows() > 0;
      if (copy.kind() == Kind.EMPTY && (gaveRows || isReported(copy))) {
        throw FormatUnderTest.createFailure(
            "The empty file " + copy.file() + " gives rows or bad records.",
            "give neither for it.");
      }
    }
  }

  /**
   * One copy is inconclusive: a file may end after any record, and a count may change undetectably.
   */
  void checkReported() {
    for (Kind kind : Kind.values()) {
      List<CorruptCopy> partlyRead =
          copies.stream()
              .filter(copy -> copy.kind() == kind && keptRows(copy) && lostRows(copy))
              .toList();
      if (partlyRead.size() >= 3 && partlyRead.stream().noneMatch(this::isReported)) {
        throw FormatUnderTest.createFailure(
            "Corrupt copies lose rows without a report, such as " + partlyRead.get(0).file(),
            "report each byte range that the decoder skips, including a truncated last record.");
      }
    }
  }

  void checkModes() throws IOException {
    String dropMalformed = "with mode=DROPMALFORMED";
    compare(
        dropMalformed,
        MODE_REMEDY,
        copies,
        read(dropMalformed, MODE_REMEDY, () -> readDropMalformed(tested.spark)));
    checkBadRecordsPath();

    String failFast = "without bad records, with mode=FAILFAST";
    List<CorruptCopy> unreported = copies.stream().filter(copy -> !isReported(copy)).toList();
    compare(
        failFast,
        MODE_REMEDY,
        unreported,
        read(failFast, MODE_REMEDY, () -> readFailFast(unreported)));
    for (Kind kind : Kind.values()) {
      copies.stream()
          .filter(copy -> copy.kind() == kind && isReported(copy))
          .findFirst()
          .ifPresent(this::assertFailsFast);
    }
  }

  void checkSplitSizes() {
    String remedy =
        "a range must recover from corrupt data where a read of the whole file does. Make framing"
            + " stricter, and skip no more than the corrupt record.";
    long bytes = tested.getSplitSize(5);
    String description = "in ranges of " + bytes + " bytes";
    compare(
        description,
        remedy,
        copies,
        read(
            description,
            remedy,
            () -> readDropMalformed(FormatUnderTest.createSessionWithSplits(bytes))));
  }

  /** Runs the decoder's error paths, for the leak check. */
  void runReads() {
    read("with mode=DROPMALFORMED", CRASH_REMEDY, () -> readDropMalformed(tested.spark));
    copies.stream()
        .filter(copy -> isReported(copy) && keptRows(copy))
        .findFirst()
        .ifPresent(this::assertFailsFast);
  }

  private void checkBadRecordsPath() throws IOException {
    String description = "with badRecordsPath";
    Path entries = Files.createTempDirectory(tested.directory, "bad-records");
    DataFrameReader reader =
        tested
            .createReader(tested.spark)
            .schema(tested.schema)
            .option("badRecordsPath", entries.toString());
    compare(
        description,
        MODE_REMEDY,
        copies,
        read(description, MODE_REMEDY, () -> reader.load(directory.toString())));

    Map<String, Long> ends = ReadDigest.readRecordedEnds(entries);
    for (CorruptCopy copy : copies) {
      if (isReported(copy) && !ends.containsKey(copy.name())) {
        throw FormatUnderTest.createFailure(
            copy.file() + " has no entry under " + entries, MODE_REMEDY);
      } else if (ends.getOrDefault(copy.name(), 0L) > Files.size(copy.file())) {
        throw FormatUnderTest.createFailure(
            "A bad record is reported past the end of " + copy.file() + ". See " + entries,
            "report the offset and length of the bytes that were skipped, not their declared length.");
      }
    }
  }

  private void assertFailsFast(CorruptCopy copy) {
    try {
      tested.tryRun(
          copy.file().toString(), () -> ReadDigest.of(readFailFast(List.of(copy)), tested.schema));
    } catch (ExecutionException e) {
      // Each connector's jar has the SDK's exception in a package of its own.
      if (ExceptionUtils.getThrowableList(e).stream()
          .noneMatch(cause -> cause.getClass().getSimpleName().equals("CorruptInputException"))) {
        throw FormatUnderTest.createFailure(
            "Reading "
                + copy.file()
                + " fails for another cause:\n  "
                + FormatUnderTest.getMessages(e),
            LeakCheck.isLeak(e) ? LeakCheck.REMEDY : CRASH_REMEDY);
      }
      return;
    }
    throw FormatUnderTest.createFailure(
        copy.file() + " is corrupt under mode=PERMISSIVE, yet passes mode=FAILFAST.", MODE_REMEDY);
  }

  private void compare(
      String description, String remedy, List<CorruptCopy> read, ReadDigest actual) {
    for (CorruptCopy copy : read) {
      FileDigest expected = permissive.getDigest(copy.name());
      FileDigest found = actual.getDigest(copy.name());
      if (!found.equals(expected)) {
        throw FormatUnderTest.createFailure(
            "Among the corrupt copies %s, %s gives %d valid rows. Whole and with mode=PERMISSIVE it gives %s."
                .formatted(
                    description,
                    copy.file(),
                    found.rows(),
                    found.rows() == expected.rows() ? "other values" : expected.rows()),
            remedy);
      }
    }
  }

  private boolean isReported(CorruptCopy copy) {
    return permissive.corrupt().contains(copy.name());
  }

  private boolean lostRows(CorruptCopy copy) {
    return permissive.getDigest(copy.name()).rows() < permissive.getDigest(copy.sample()).rows();
  }

  private boolean keptRows(CorruptCopy copy) {
    return permissive.getDigest(copy.name()).rows() > 0;
  }

  private DataFrameReader createReader(SparkSession spark, String mode) {
    return tested.createReader(spark).schema(tested.schema).option("mode", mode);
  }

  private Dataset<Row> readDropMalformed(SparkSession spark) {
    return createReader(spark, "DROPMALFORMED").load(directory.toString());
  }

  private Dataset<Row> readFailFast(List<CorruptCopy> files) {
    // Without the samples, a copy with a corrupt schema would look like a mistake in the query.
    String[] paths =
        Stream.concat(Stream.of(tested.sampleDirectory), files.stream().map(CorruptCopy::file))
            .map(Path::toString)
            .toArray(String[]::new);
    return createReader(tested.spark, "FAILFAST").load(paths);
  }

  private ReadDigest read(String description, String remedy, Callable<Dataset<Row>> query) {
    return tested.run(
        "the corrupt copies in " + directory + " " + description,
        remedy,
        () -> ReadDigest.of(query.call(), tested.schema));
  }
}
