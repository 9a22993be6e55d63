package dev.bowyer.synthetic;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDateTime;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Compares the encoders' output with published or recorded words, ignoring parity. */
class FieldEncoderTest {
  private static final String ANY_TIME = "2011-12-09T16:47:12";

  @Test
  void encodesBinaryNumbers() {
    assertWord(0x603DE0C1, "203", new FieldEncoder.Bnr(131072, 12, s -> 1980), ANY_TIME);
    assertWord(0x7716C093, "311", new FieldEncoder.Bnr(180, 9, s -> -100.250244141), ANY_TIME);
  }

  @Test
  void encodesDecimalNumbers() {
    assertWord(0x00485480, "001", new FieldEncoder.BcdNumber(0.1, s -> 121.5), ANY_TIME);
  }

  @Test
  void encodesPositions() {
    assertWord(0x07559910, "010", new FieldEncoder.BcdPosition(s -> 75 + 59.9 / 60), ANY_TIME);
    assertWord(0x76925890, "011", new FieldEncoder.BcdPosition(s -> -169 - 25.8 / 60), ANY_TIME);
  }

  @Test
  void encodesTimesAndDates() {
    assertWord(0x0591C8AA, "125", new FieldEncoder.BcdTime(), "2011-12-09T16:47:12");
    assertWord(0x6972A016, "150", new FieldEncoder.BinaryTime(), "2011-12-09T18:57:20");
    assertWord(0x04C8440D, "260", new FieldEncoder.BcdDate(), "2011-12-09T16:47:12");
  }

  private static void assertWord(int expected, String label, FieldEncoder encoder, String utc) {
    FlightState state =
        new FlightSimulator(new Random(1), 1800).advanceTo(0, LocalDateTime.parse(utc));
    assertThat(Words.encodeLabel(label) | encoder.encode(state))
        .inHexadecimal()
        .isEqualTo(expected);
  }
}
