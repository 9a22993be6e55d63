package dev.bowyer.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class JvmOptionsCheckTest {
  @Test
  void aJvmWithoutOptionsFailsWithTheOptionsToAdd() throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    ProcessBuilder builder = new ProcessBuilder(java, getClass().getName());
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));

    String errors = new String(builder.start().getErrorStream().readAllBytes(), UTF_8);

    assertThat(errors)
        .contains("lacks the options", "argLine", "--add-opens=java.base/java.nio=ALL-UNNAMED");
  }

  public static void main(String[] arguments) {
    LocalSpark.session();
  }
}
