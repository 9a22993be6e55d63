package dev.bowyer.sdk.internal.io;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;

/** Replays the file name vectors that the Python host replays too. */
class FileNamesTest {
  @Test
  void hiddenNamesMatchTheVectors() throws IOException {
    assertThat(readVectors("hidden"))
        .isNotEmpty()
        .allMatch(vector ->
            FileNames.isHidden(vector.get("name").asText()) == vector.get("hidden").asBoolean());
  }

  @Test
  void suffixesMatchTheVectors() throws IOException {
    FileOpener opener = new FileOpener(new Configuration(), () -> {});
    assertThat(readVectors("suffixes"))
        .isNotEmpty()
        .allSatisfy(vector -> {
          var path = new org.apache.hadoop.fs.Path("file", null, "/" + vector.get("name").asText());
          assertThat(opener.isCompressed(path)).isEqualTo(vector.hasNonNull("compressionSuffix"));
          try (HadoopInput input = opener.open(path, 1)) {
            assertThat(input.name()).isEqualTo(vector.get("contentName").asText());
            assertThat(FileNames.describeArchive(input.name()).isPresent())
                .isEqualTo(vector.get("archive").asBoolean());
          }
        });
  }

  private static List<JsonNode> readVectors(String kind) throws IOException {
    return new ObjectMapper()
        .readTree(new File("../test-vectors/file-names.json"))
        .get(kind)
        .valueStream()
        .toList();
  }
}
