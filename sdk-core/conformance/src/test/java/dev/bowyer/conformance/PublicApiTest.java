package dev.bowyer.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Formats, the command line and the examples use only the public API. */
class PublicApiTest {
  private static final Path REPOSITORY = Path.of("../..");
  private static final Pattern INTERNAL_NAME = Pattern.compile("bowyer\\.sdk\\.internal\\.\\w");

  @ParameterizedTest
  @ValueSource(
      strings = {"formats", "archetype/src", "cli", "examples", "sdk-core/conformance/src/main"})
  void noSourceUsesTheSdksInternals(String directory) throws IOException {
    List<Path> sources;
    try (Stream<Path> files = Files.walk(REPOSITORY.resolve(directory))) {
      sources = files.filter(file -> file.toString().endsWith(".java")).toList();
    }

    assertThat(sources).isNotEmpty();
    assertThat(sources).filteredOn(PublicApiTest::usesInternals).isEmpty();
  }

  private static boolean usesInternals(Path source) {
    return INTERNAL_NAME.matcher(contentOf(source.toFile(), UTF_8)).find();
  }
}
