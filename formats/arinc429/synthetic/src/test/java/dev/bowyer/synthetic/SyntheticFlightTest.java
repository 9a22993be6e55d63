package dev.bowyer.synthetic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SyntheticFlightTest {
  private static final Path EXAMPLES_DIRECTORY = Path.of("../../../examples");

  @TempDir Path directory;

  private final StringWriter errorOutput = new StringWriter();

  @Test
  void defaultSettingsReproduceExampleFiles() throws IOException {
    assertThat(runMain("icd=" + directory + "/icd.csv")).isZero();

    for (String name : List.of("flight.c10", "icd.csv")) {
      assertThat(EXAMPLES_DIRECTORY.resolve(name)).hasSameBinaryContentAs(directory.resolve(name));
    }
  }

  @Test
  void flightContainsEveryPhaseAndAnomaly() throws IOException {
    List<TransmittedWord> words = generateWords(new SyntheticFlight());

    assertThat(findValidReadings(words, "flight_phase").stream().map(Reading::text).distinct())
        .containsExactly("TAXI", "CLIMB", "CRUISE", "DESCENT");
    assertThat(findValidReadings(words, "roll_angle")).anyMatch(reading -> reading.value() > 8);
    assertThat(
            findValidReadings(words, "pressure_altitude").stream().filter(r -> r.value() > 17_000))
        .hasSize(1);
    assertThat(words.stream().filter(word -> !word.parityOk())).hasSizeBetween(1, 20);
    assertThat(words.stream().flatMap(w -> w.readings().stream()).map(Reading::status).distinct())
        .containsExactlyInAnyOrder("normal", "no_computed_data", "parity_error");
    assertThat(
            words.stream()
                .filter(w -> w.readings().isEmpty())
                .map(TransmittedWord::label)
                .distinct())
        .containsExactlyInAnyOrder("350", "377");
    long[] airspeedRtcs =
        words.stream()
            .filter(w -> w.label().equals("206"))
            .mapToLong(TransmittedWord::rtc)
            .toArray();
    assertThat(
            IntStream.range(1, airspeedRtcs.length)
                .filter(i -> airspeedRtcs[i] - airspeedRtcs[i - 1] > 2 * Packet.TICKS_PER_SECOND))
        .hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4, 64, 254})
  void generatesRequestedWordAndLabelCounts(int labelCount) throws IOException {
    List<TransmittedWord> words =
        generateWords(new SyntheticFlight().words(3000).labels(labelCount));

    assertThat(words).hasSize(3000);
    assertThat(words.stream().map(TransmittedWord::label).distinct())
        .hasSize(labelCount)
        .doesNotContain("173");
  }

  @ParameterizedTest
  @EnumSource(names = {"CHAPTER10", "RECORDS", "TIMED_RECORDS"})
  void oracleReceivesFileOffsetOfEachWord(Container container) throws IOException {
    List<Integer> words = new ArrayList<>();
    List<Integer> offsets = new ArrayList<>();
    Path file =
        new SyntheticFlight()
            .words(1000)
            .container(container)
            .write(
                directory.resolve("flight"),
                (word, offset) -> {
                  words.add(word.word());
                  offsets.add((int) offset + (container == Container.TIMED_RECORDS ? 8 : 0));
                });

    ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.LITTLE_ENDIAN);
    assertThat(offsets.stream().map(bytes::getInt)).hasSize(1000).isEqualTo(words);
  }

  @Test
  void videoPacketsFillRequestedFractionWithoutChangingWords() throws IOException {
    List<Integer> wordsWithoutVideo = generateWordBits(new SyntheticFlight().words(20_000));
    double sizeWithoutVideo = (double) Files.size(directory.resolve("flight"));

    assertThat(generateWordBits(new SyntheticFlight().words(20_000).otherPacketFraction(0.97)))
        .isEqualTo(wordsWithoutVideo);
    assertThat(sizeWithoutVideo / Files.size(directory.resolve("flight"))).isBetween(0.029, 0.031);
  }

  @Test
  void differentSeedsGenerateDifferentWords() throws IOException {
    assertThat(generateWordBits(new SyntheticFlight().words(500).seed(2)))
        .isNotEqualTo(generateWordBits(new SyntheticFlight().words(500).seed(3)));
  }

  @Test
  void padsIcdToRequestedRowCount() throws IOException {
    Path icd = new SyntheticFlight().definitions(500).writeIcd(directory.resolve("icd.csv"));

    assertThat(Files.readAllLines(icd)).hasSize(501).doesNotHaveDuplicates();
  }

  @Test
  void commandLineAppliesEverySetting() throws IOException {
    SyntheticFlight flight = new SyntheticFlight().seed(5).words(900).labels(9).definitions(40);
    flight
        .wordsPerPacket(7)
        .otherPacketFraction(0.5)
        .corruptFraction(0.2)
        .dateForm(DateForm.DAY_OF_YEAR);

    int exitCode =
        runMain(
            "seed=5",
            "words=900",
            "labels=9",
            "definitions=40",
            "wordsPerPacket=7",
            "otherPacketFraction=0.5",
            "corruptFraction=0.2",
            "dateForm=day_of_year",
            "container=chapter10",
            "icd=" + directory + "/icd.csv");

    assertThat(exitCode).isZero();
    assertThat(directory.resolve("flight.c10"))
        .hasSameBinaryContentAs(flight.write(directory.resolve("expected.c10")));
    assertThat(directory.resolve("icd.csv"))
        .hasSameBinaryContentAs(flight.writeIcd(directory.resolve("expected.csv")));
  }

  @Test
  void rejectsValueOutOfRange() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new SyntheticFlight().labels(300))
        .withMessage("Invalid labels: 300. Expected a number from 1 to 254.");
  }

  @ParameterizedTest
  @CsvSource({
    "words, 1e6",
    "otherPacketFraction, half",
    "container, zip",
    "labels, 300",
    "unknown, 7"
  })
  void commandLineErrorNamesKeyAndValue(String key, String value) {
    assertThat(runMain(key + "=" + value)).isEqualTo(2);

    assertThat(errorOutput.toString().lines()).first().asString().contains(key, value);
    assertThat(directory).isEmptyDirectory();
  }

  @Test
  void commandLineRejectsPacketSettingsWithoutPackets() {
    assertThat(runMain("container=text", "otherPacketFraction=0.5")).isEqualTo(2);

    assertThat(errorOutput.toString()).contains("otherPacketFraction (0.5)", "TEXT");
  }

  @Test
  void commandLineRejectsSettingInPlaceOfFile() {
    assertThat(execute("words=10")).isEqualTo(2);
  }

  /** Runs the command line to write {@code flight.c10}, and returns the exit code. */
  private int runMain(String... settings) {
    return execute(
        Stream.concat(Stream.of(directory + "/flight.c10"), Stream.of(settings))
            .toArray(String[]::new));
  }

  private int execute(String... args) {
    return Main.createCommandLine().setErr(new PrintWriter(errorOutput)).execute(args);
  }

  private List<TransmittedWord> generateWords(SyntheticFlight flight) throws IOException {
    List<TransmittedWord> words = new ArrayList<>();
    flight.write(directory.resolve("flight"), (word, offset) -> words.add(word));
    return words;
  }

  private List<Integer> generateWordBits(SyntheticFlight flight) throws IOException {
    return generateWords(flight).stream().map(TransmittedWord::word).toList();
  }

  private static List<Reading> findValidReadings(List<TransmittedWord> words, String parameter) {
    return words.stream()
        .flatMap(word -> word.readings().stream())
        .filter(reading -> reading.parameter().equals(parameter))
        .filter(reading -> reading.status().equals("normal"))
        .toList();
  }
}
