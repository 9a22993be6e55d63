package dev.bowyer.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bowyer.benchmarks.ByteReaderJob.FileRange;
import java.net.URI;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;

class ByteReaderJobTest {
  @Test
  void dividesFilesIntoEqualByteCounts() {
    FileStatus[] files = {createStatus("a", 10), createStatus("b", 70), createStatus("c", 21)};

    assertThat(ByteReaderJob.planTasks(files, 2))
        .containsExactly(
            List.of(createRange("a", 0, 10), createRange("b", 0, 40)),
            List.of(createRange("b", 40, 70), createRange("c", 0, 21)));
  }

  private static FileStatus createStatus(String name, long length) {
    return new FileStatus(length, false, 1, 0, 0, new Path(name));
  }

  private static FileRange createRange(String name, long start, long end) {
    return new FileRange(URI.create(name), start, end);
  }
}
