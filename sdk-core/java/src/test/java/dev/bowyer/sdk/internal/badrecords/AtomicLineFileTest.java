package dev.bowyer.sdk.internal.badrecords;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AtomicLineFileTest {
  @TempDir Path directory;

  @Test
  void longestAttemptIsKept() throws IOException {
    for (int lineCount : new int[] {1, 3, 3, 2}) {
      commitAttempt(new RawLocalFileSystem(), lineCount);
    }
    assertThat(directory.toFile().list()).containsExactly("part.json");
    assertThat(Files.readAllLines(directory.resolve("part.json"))).hasSize(3);
  }

  @Test
  void losingARenameRaceOnS3aIsNotAnError() throws IOException {
    FileSystem racing =
        new RawLocalFileSystem() {
          @Override
          public boolean rename(org.apache.hadoop.fs.Path source, org.apache.hadoop.fs.Path target)
              throws IOException {
            Files.write(pathToFile(target).toPath(), List.of("{}"));
            throw new FileAlreadyExistsException(target.toString());
          }
        };
    commitAttempt(racing, 1);
    assertThat(directory.toFile().list()).containsExactly("part.json");
  }

  private void commitAttempt(FileSystem fileSystem, int lineCount) throws IOException {
    fileSystem.initialize(URI.create("file:///"), new Configuration());
    AtomicLineFile attempt =
        new AtomicLineFile(fileSystem, new org.apache.hadoop.fs.Path(directory.toUri()));
    for (int i = 0; i < lineCount; i++) {
      attempt.writeLine("{}");
    }
    attempt.commit("part.json");
  }
}
