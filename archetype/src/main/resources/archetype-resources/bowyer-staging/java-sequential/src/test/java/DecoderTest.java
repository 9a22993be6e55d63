package ${package};

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Arrays.asList;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bowyer.sdk.testing.Read;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

/** Unit tests of the decoder. They need no Spark session. */
class DecoderTest {
  private final byte[] log = encodeLog();

  @Test
  void decodesTheDefaultTable() throws IOException {
    var read = new Read(log).run(new Source());
    assertThat(read.rows()).containsExactly(asList(5L, 81.5), asList(6L, null));
    assertThat(read.counts()).containsEntry("missing_values", 1L);
  }

  @Test
  void decodesTheSelectedTable() throws IOException {
    var read = new Read(log).option("table", "events").run(new Source());
    assertThat(read.rows()).containsExactly(asList("ok", asList(0f)));
  }

  @Test
  void listsTheTables() throws IOException {
    var read = new Read(log).option("listTables", "true").run(new Source());
    assertThat(read.column("table")).containsExactly("readings", "events");
  }

  @Test
  void addsTheClockOffset() throws IOException {
    var read = new Read(log).option("clockOffsetSeconds", "2").run(new Source());
    assertThat(read.column("time")).startsWith(2_000_005L);
  }

  @Test
  void aTruncatedLogKeepsItsEarlierRows() throws IOException {
    var read = new Read(Arrays.copyOf(log, log.length - 1)).run(new Source());
    assertThat(read.rows()).hasSize(1);
    assertThat(read.damage().get(0).reason()).contains("truncated");
  }

  private static byte[] encodeLog() {
    ByteBuffer log = ByteBuffer.allocate(256).order(LITTLE_ENDIAN).put("BLOG".getBytes(UTF_8));
    putMessage(log, 'T', 1, "readings time:time value:f64".getBytes(UTF_8));
    putMessage(log, 'R', 1, encodeReading(5, 81.5));
    putMessage(log, 'T', 2, "events message:text spectrum:f32[]".getBytes(UTF_8));
    putMessage(log, 'R', 2, new byte[] {2, 'o', 'k', 1, 0, 0, 0, 0});
    putMessage(log, 'R', 1, encodeReading(6, Double.NaN));
    return Arrays.copyOf(log.array(), log.position());
  }

  private static byte[] encodeReading(long micros, double value) {
    return ByteBuffer.allocate(16).order(LITTLE_ENDIAN).putLong(micros).putDouble(value).array();
  }

  private static void putMessage(ByteBuffer log, char kind, int tableId, byte[] body) {
    log.put((byte) kind).put((byte) tableId).putShort((short) body.length).put(body);
  }
}
