package dev.bowyer.sdk.internal.badrecords;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.bowyer.sdk.internal.badrecords.TaskOutputFiles.Kind;
import dev.bowyer.sdk.internal.io.FileOpener;
import dev.bowyer.sdk.internal.io.FileSplit;
import dev.bowyer.sdk.internal.options.ResolvedOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TaskOutputFilesTest {
  private final Configuration hadoopConf = new Configuration();

  @TempDir Path directory;

  @ParameterizedTest
  @EnumSource
  void replayWithAnotherTaskCountLeavesOneCopy(Kind kind) throws IOException {
    runMicroBatch(kind, 10, "first", 1, false);
    int runCount = 0;
    for (int taskCount : new int[] {2, 2, 3, 2, 1}) {
      runMicroBatch(kind, 1, "run " + runCount++, taskCount, false);
      assertThat(readOffsets()).containsExactlyInAnyOrder(0, 1, 2, 3, 4, 5, 0, 1, 2, 3, 4, 5);
    }
  }

  @ParameterizedTest
  @EnumSource
  void replayThatStopsEarlyDeletesNothing(Kind kind) throws IOException {
    runMicroBatch(kind, 1, "first", 2, false);
    runMicroBatch(kind, 1, "second", 3, true);
    assertThat(readOffsets()).contains(0, 1, 2, 3, 4, 5);
  }

  @ParameterizedTest
  @EnumSource
  void replayThatStopsEarlyInTheSameTaskAddsNoCopy(Kind kind) throws IOException {
    runMicroBatch(kind, 1, "first", 2, false);
    runMicroBatch(kind, 1, "second", 2, true);
    assertThat(readOffsets()).containsExactlyInAnyOrder(0, 1, 2, 3, 4, 5);
  }

  @ParameterizedTest
  @EnumSource
  void replayKeepsTheEntriesOfAnotherSourceOfTheQuery(Kind kind) throws IOException {
    for (String runId : List.of("first", "second")) {
      runMicroBatch(kind, 1, runId, 1, false);
      runMicroBatch(kind, 1, runId, 2, false);
    }
    assertThat(readOffsets()).containsExactlyInAnyOrder(0, 1, 2, 3, 4, 5, 0, 1, 2, 3, 4, 5);
  }

  /** Runs a micro-batch of one file, which has an entry at each of its six bytes. */
  private void runMicroBatch(
      Kind kind, long microBatch, String runId, int taskCount, boolean stopEarly)
      throws IOException {
    Map<String, String> options =
        Map.of("badRecordsPath", directory + "/bad", "metricsPath", directory + "/metrics");
    ResolvedOptions resolved =
        ResolvedOptions.resolve(List.of(), options, "_corrupt_record", hadoopConf);
    ScanExecution execution = ScanExecution.start(runId).toMicroBatch("query", microBatch);
    int length = 6 / taskCount;
    for (int start = 0; start < (stopEarly ? 1 : 6); start += length) {
      TaskOutputFiles files =
          new TaskOutputFiles(resolved, execution, new FileOpener(hadoopConf, () -> {}));
      files.beginSplit(new FileSplit(new org.apache.hadoop.fs.Path("flight"), start, length, 6, 0));
      for (int offset = start; offset < start + length; offset++) {
        files.writeEntry(kind, new ObjectMapper().createObjectNode().put("offset", offset));
      }
      files.endSplit(stopEarly);
      files.finishTask(true);
    }
  }

  private List<Integer> readOffsets() throws IOException {
    List<Integer> offsets = new ArrayList<>();
    try (Stream<Path> files = Files.walk(directory)) {
      for (Path file : files.filter(path -> path.toString().endsWith(".json")).toList()) {
        for (String line : Files.readAllLines(file)) {
          offsets.add(new ObjectMapper().readTree(line).path("offset").asInt());
        }
      }
    }
    return offsets;
  }
}
