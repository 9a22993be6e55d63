package dev.bowyer.examples.dataflash;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bowyer.sdk.BadFileException;
import dev.bowyer.sdk.testing.Read;
import dev.bowyer.sdk.testing.Read.Damage;
import dev.bowyer.sdk.testing.Read.Outcome;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Unit tests of the decoder. They need no Spark session. */
class DecoderTest {
  /** Its next message is at offset 182. */
  private final SyntheticLog log =
      new SyntheticLog().addDefinition(1, 1, "EV", "B", "Id").addMessage(1, new byte[] {10});

  @Test
  void theSampleIsTheGeneratorsOutput() {
    assertThat(SyntheticLog.SAMPLE).hasBinaryContent(SyntheticLog.generateSample());
    assertThat(new Source().recognises("sample.bin", SyntheticLog.generateSample())).isTrue();
  }

  @Test
  void decodesScaledIntegersAndText() throws IOException {
    byte[] sample = SyntheticLog.generateSample();
    assertThat(readTable(sample, "POSN").rows().get(0))
        .containsExactly(
            BigDecimal.ZERO, (short) 0, -35.363262, 149.165237, 584.0, 0f, (short) -250);
    assertThat(readTable(sample, "MSG").column("Message"))
        .containsExactly("Synthetic log, 20 °C", "Latin-1, 20 °C");
  }

  @Test
  void continuesAfterCorruptData() throws IOException {
    log.addBytes(0, 0xA3)
        .addMessage(1, new byte[] {11})
        .addMessage(9)
        .addMessage(1, new byte[] {12});
    Outcome outcome = readTable(log.toBytes(), "EV");
    assertThat(outcome.column("Id")).containsExactly((short) 10, (short) 11, (short) 12);
    assertThat(outcome.damage())
        .containsExactly(
            new Damage(182, 2, "there is no message header", false),
            new Damage(188, 3, "no FMT message defines the message type 9", false));
  }

  @Test
  void reportsATruncatedMessage() throws IOException {
    assertThat(readTable(log.addBytes(0xA3, 0x95).toBytes(), "EV").damage())
        .containsExactly(
            new Damage(182, 2, "the file is truncated inside a message header", false));
    assertThat(readTable(log.addBytes(1).toBytes(), "EV").damage())
        .containsExactly(
            new Damage(182, 3, "the file is truncated inside a message of type EV", false));
  }

  @Test
  void anInvalidDefinitionIsReportedAtItsMessages() throws IOException {
    log.addDefinition(2, 1, "ODD", "?", "X").addDefinition(3, 1, "LONG", "H", "X");
    assertThat(readTable(log.toBytes(), "EV").damage()).isEmpty();
    log.addMessage(2, new byte[1]).addMessage(1, new byte[1]).addMessage(3, new byte[1]);
    assertThat(readTable(log.toBytes(), "EV").damage())
        .extracting(Damage::reason)
        .containsExactly(
            "the message type ODD has the unknown field type '?'",
            "the message type LONG has a body of 1 bytes, but fields of 2 bytes");
  }

  @Test
  void aFieldWithoutALabelIsNamedByItsIndex() throws IOException {
    log.addDefinition(2, 2, "TWO", "BB", "A");
    assertThat(readTable(log.toBytes(), "TWO").columnNames()).isEqualTo(List.of("A", "field_1"));
  }

  @Test
  void aTextLogIsABadFile() {
    assertThatThrownBy(() -> readTable("FMT, 128, 89, FMT, BBnNZ".getBytes(UTF_8), "FMT"))
        .isInstanceOf(BadFileException.class)
        .hasMessageContaining("Expected a binary log");
  }

  private static Outcome readTable(byte[] file, String table) throws IOException {
    return new Read(file).option("table", table).run(new Source());
  }
}
