package dev.bowyer.sdk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.bowyer.sdk.testing.Read;
import dev.bowyer.sdk.testing.Read.Outcome;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.Appender;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.WriterAppender;
import org.apache.logging.log4j.core.layout.PatternLayout;
import org.junit.jupiter.api.Test;

/** A Rust {@code SequentialFormat} through the JNI binding. */
class NativeSequentialTest {
  @Test
  void aPanicIsABadRecordAfterTheFinishedRows() throws IOException {
    Outcome outcome = readOil("oil 815\nfuel 1\nnonsense\noil 2\n");

    assertThat(outcome.column("prices"))
        .containsExactly(List.of(Map.of("key", "net", "value", List.of(new BigDecimal("81.5")))));
    assertThat(outcome.damage())
        .singleElement()
        .satisfies(damage -> {
          assertThat(List.of(damage.offset(), damage.length())).containsExactly(24L, 6L);
          assertThat(damage.reason())
              .contains("panicked at", "sequential.rs", "the line has no space");
        });
  }

  @Test
  void aMissingTableHasTheCandidates() {
    assertThatExceptionOfType(MissingTableException.class)
        .isThrownBy(() -> readOil("Öl 1\n\"😀\" 2\n"))
        .satisfies(e -> assertThat(e.candidates()).containsExactly("\"😀\"", "Öl"));
  }

  @Test
  void aCorruptFileWithoutTheTableLacksTheSelection() {
    assertThatExceptionOfType(BadFileException.class)
        .isThrownBy(() -> readOil("fuel 1\nnonsense\n"))
        .matches(BadFileException::isMissingSelection)
        .withMessageEndingWith("fuel");
  }

  @Test
  void theLogCrateReachesTheFormatsLogger() throws IOException {
    StringWriter output = new StringWriter();
    Appender appender =
        WriterAppender.newBuilder()
            .setName("test")
            .setTarget(output)
            .setLayout(PatternLayout.newBuilder().withPattern("%p %m;").build())
            .build();
    appender.start();
    Logger logger = (Logger) LogManager.getLogger("bowyer.fixture");
    logger.addAppender(appender);
    logger.setAdditive(false);
    logger.setLevel(Level.INFO);
    try {
      readOil("oil 1\nfuel 2\n");
    } finally {
      logger.removeAppender(appender);
      logger.setLevel(Level.OFF);
    }
    assertThat(output.toString()).endsWith("INFO lines: parsing oil 1;INFO lines: parsing fuel 2;");
  }

  private static Outcome readOil(String content) throws IOException {
    return new Read(content.getBytes(UTF_8))
        .option("scenario", "sequential")
        .option("table", "oil")
        .run(new FixtureSource());
  }
}
