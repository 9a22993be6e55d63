package dev.bowyer.conformance;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.memory.ArrowBuf;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The kit catches decoders that are broken on purpose, and names the remedy. */
class FaultsTest {
  interface Check {
    void run(ConformanceSuite suite) throws IOException;
  }

  static Stream<Arguments> faults() {
    return Stream.of(
        fault(
            Fault.COUNTS_ROWS_WITHOUT_COLUMNS_TWICE,
            ConformanceSuite::aggregatesAreTheSameWhenPushedDown,
            "1 extra, such as [400]",
            "which columns are requested"),
        fault(
            Fault.SKIPS_FIRST_RECORD_IN_SMALL_BATCHES,
            ConformanceSuite::limitsGiveTheRequestedRows,
            "row 0 is [1, 2], not [0, 0]",
            "a limit lowers the batch size"),
        fault(
            Fault.REREADS_RECORD_AT_SPLIT,
            ConformanceSuite::rowsAreTheSameAtEverySplitSize,
            "1 extra, such as [100, 200]",
            "exactly the records that start in it"),
        fault(
            Fault.SKIPS_RECORD_AFTER_BATCH,
            ConformanceSuite::rowsAreTheSameAtEveryBatchSize,
            "batchSize=1 gives other rows: of 200 rows, 100 missing",
            "resume at the row where the previous batch ended"),
        fault(
            Fault.NEEDS_ID_FOR_DOUBLED,
            ConformanceSuite::rowsAreTheSameUnderEveryProjection,
            "[doubled] gives other rows: row 1 is [0], not [2]",
            "which columns are requested"),
        fault(
            Fault.EXCLUDES_END_OF_RANGE,
            ConformanceSuite::rowsAreTheSameUnderEveryFilter,
            "1 missing, such as [99, 198]",
            "range bounds are inclusive"),
        fault(
            Fault.KEEPS_STATE_BETWEEN_FILES,
            ConformanceSuite::rowsDoNotDependOnEarlierFiles,
            "with one reader gives other rows",
            "Reset its per-file state"),
        fault(
            Fault.DIFFERS_IN_V1,
            ConformanceSuite::rowsAreTheSameThroughV1,
            "V1, as batches gives other rows",
            "only on the file and the options"),
        fault(
            Fault.DIFFERS_IN_STREAM,
            ConformanceSuite::rowsAreTheSameInAStream,
            "as a stream gives other rows",
            "only on the file and the options"),
        fault(
            Fault.DIFFERS_IN_FUNCTION,
            ConformanceSuite::rowsAreTheSameThroughTheFunction,
            "with from_faulty gives other rows",
            "only on the file's bytes"),
        fault(
            Fault.THROWS_ON_TRUNCATION,
            ConformanceSuite::damageNeverCrashesOrHangs,
            "sample-0-truncated-at-",
            "Check each length"),
        fault(
            Fault.THROWS_ON_FLIP,
            ConformanceSuite::damageNeverCrashesOrHangs,
            "NegativeArraySizeException",
            "Check each length"),
        fault(
            Fault.HANGS_ON_FLIP,
            ConformanceSuite::damageNeverCrashesOrHangs,
            "FaultySource$Task.handleFlippedBit",
            "make every loop of the decoder advance"),
        fault(
            Fault.HIDES_TRUNCATION,
            ConformanceSuite::damageIsReported,
            "sample-0-truncated-at-",
            "report each byte range"),
        fault(
            Fault.HIDES_FLIP,
            ConformanceSuite::damageIsReported,
            "sample-0-flipped-at-",
            "report each byte range"),
        fault(
            Fault.REPORTS_CLAIMED_LENGTH,
            ConformanceSuite::damageHonoursEachMode,
            "past the end of",
            "not their declared length"),
        fault(
            Fault.DROPS_BATCH_WHEN_ASKED_FOR_IT,
            ConformanceSuite::damageHonoursEachMode,
            "mode=DROPMALFORMED",
            "do not discard rows"),
        fault(
            Fault.ABANDONS_RANGE_AT_BAD_RECORD,
            ConformanceSuite::damageCostsTheSameRowsAtEverySplitSize,
            "in ranges of 321 bytes",
            "no more than the corrupt record"),
        fault(
            Fault.LEAKS_ARROW_AFTER_LIMIT,
            ConformanceSuite::nothingLeaks,
            "bytes of Arrow memory and 0 bytes of the Rust heap",
            "also after a limit"),
        fault(
            Fault.LEAKS_NATIVE_MEMORY,
            ConformanceSuite::nothingLeaks,
            "leaked 0 bytes of Arrow memory",
            "mem::forget"),
        fault(
            Fault.SECOND_SAMPLE_LACKS_COLUMN,
            ConformanceSuite::rowsAreTheSameThroughV1,
            "different schemas",
            "mergeSchema=true"),
        fault(
            Fault.LEAKS_VECTORS,
            ConformanceSuite::rowsAreTheSameThroughV1,
            "Reading the samples failed",
            "close each vector"),
        fault(
            Fault.IGNORES_BATCH_SIZE,
            ConformanceSuite::batchesFollowTheBatchSize,
            "a batch has 64 rows with batchSize=16",
            "end a batch"),
        fault(
            Fault.THROWS_ON_RARE_FLIP,
            ConformanceSuite::mutationsNeverCrashOrHang,
            "ArithmeticException",
            "Check each length"),
        fault(
            Fault.HANGS_ON_RARE_FLIP,
            ConformanceSuite::mutationsNeverCrashOrHang,
            "FaultySource$Task.handleFlippedBit",
            "make every loop"),
        fault(
            Fault.ALLOCATES_HEAP_ON_FLIP,
            ConformanceSuite::mutationsNeverCrashOrHang,
            "needs over 512 MiB",
            "before allocating"),
        fault(
            Fault.ALLOCATES_NATIVE_MEMORY_ON_FLIP,
            ConformanceSuite::mutationsNeverCrashOrHang,
            "The Rust heap holds 1073741824 bytes",
            "before allocating"),
        fault(
            Fault.ABORTS_ON_FLIP,
            ConformanceSuite::mutationsNeverCrashOrHang,
            "ids.bin ended the JVM with the exit code 134",
            "depth of recursion"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("faults")
  void isCaught(Fault fault, Check check, String problem, String remedy) {
    ConformanceSuite suite =
        new CorrectFormatTest() {
          @Override
          Fault fault() {
            return fault;
          }

          @Override
          protected List<Path> samples() throws IOException {
            int count = fault == Fault.SECOND_SAMPLE_LACKS_COLUMN ? 2 : 1;
            return Collections.nCopies(count, super.samples().get(0));
          }

          @Override
          protected Duration getQueryTimeout() {
            boolean hangs = fault == Fault.HANGS_ON_FLIP || fault == Fault.HANGS_ON_RARE_FLIP;
            return hangs ? Duration.ofSeconds(5) : super.getQueryTimeout();
          }
        };
    assertThatThrownBy(() -> check.run(suite))
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll(problem, "\nFix: ", remedy);
  }

  @AfterAll
  static void freeLeakedBuffers() {
    FaultySource.LEAKED.forEach(ArrowBuf::close);
  }

  private static Arguments fault(Fault fault, Check check, String problem, String remedy) {
    return arguments(fault, check, problem, remedy);
  }
}
