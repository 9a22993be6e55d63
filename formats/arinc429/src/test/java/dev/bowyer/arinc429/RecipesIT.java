package dev.bowyer.arinc429;

import static dev.bowyer.synthetic.Packet.TICKS_PER_SECOND;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bowyer.arinc429.testing.TestSpark;
import dev.bowyer.conformance.LocalSpark;
import dev.bowyer.synthetic.BusWord;
import dev.bowyer.synthetic.DateForm;
import dev.bowyer.synthetic.Packet;
import dev.bowyer.synthetic.Recording;
import dev.bowyer.synthetic.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the SQL in docs/recipes.md on two synthetic flights. They have no year and the same times,
 * so a query that mixes them gives other results.
 */
class RecipesIT {
  private static final Pattern RECIPE = Pattern.compile("(?s)\n## ([^\n]+).*?```sql\n(.*?)```");
  private static final Instant START = Instant.parse("2026-03-03T10:00:00Z");
  private static final String ICD =
      """
      name,label,encoding,msb,lsb,resolution
      computed_airspeed,206,bnr,29,11,1
      landing_gear,270,discrete,11,11,
      """;

  private static SparkSession session;
  private static Map<String, String> recipes;

  @BeforeAll
  static void createViews(@TempDir Path directory) throws IOException {
    Path flights = Files.createDirectory(directory.resolve("flights"));
    writeFlight(flights.resolve("a.c10"), true);
    writeFlight(flights.resolve("b.c10"), false);
    String icd = "icd=" + Files.writeString(directory.resolve("icd.csv"), ICD);
    session = LocalSpark.session();
    createView(flights, "words", "table=words");
    createView(flights, "parameters", "table=parameters", icd, "includeUndefined=true");
    createView(flights, "resampled", "table=resampled", icd, "rateHz=10");
    recipes =
        RECIPE
            .matcher(Files.readString(Path.of("../../docs/recipes.md")))
            .results()
            .collect(Collectors.toMap(match -> match.group(1), match -> match.group(2)));
  }

  private static void createView(Path flights, String name, String... options) {
    TestSpark.read(session, flights, options)
        .selectExpr("_metadata.file_path AS flight", "*")
        .createOrReplaceTempView(name);
  }

  /** Writes 30 s of four labels at 10 Hz. Label 346 has two SDIs. */
  private static void writeFlight(Path file, boolean isFirst) throws IOException {
    try (Recording recording = new Recording(Files.newOutputStream(file))) {
      recording.add(Packet.time(0, START, DateForm.DAY_OF_YEAR));
      for (int step = 0; step <= 300; step++) {
        boolean isFast = isFirst ? step >= 20 && step < 60 : step >= 50 && step < 80;
        int airspeed = !isFast ? 200 : step == 55 ? 290 : 260;
        List<Integer> words = new ArrayList<>();
        words.add(Words.of("206", 0, airspeed, isFirst && step == 30 ? 0 : 3));
        words.add(Words.of("270", 0, step < 70 ? 1 : 0, 0));
        words.add(Words.of("346", 1, 95, 3));
        if (isFirst || step <= 100 || step >= 200) {
          words.add(Words.of("346", 2, 20, 3));
        }
        if (!isFirst || step <= 50 || step >= 150) {
          int word = Words.of("203", 0, 1000, 3);
          words.add(step == 7 ? Words.withWrongParity(word) : word);
        }
        List<BusWord> entries = words.stream().map(word -> new BusWord(0, 0, word)).toList();
        recording.add(Packet.arinc429(10, step * TICKS_PER_SECOND / 10, entries));
      }
    }
  }

  @Test
  void everyRecipeHasATest() {
    assertThat(recipes)
        .containsOnlyKeys("Label inventory", "Undefined labels", "Drop-outs", "Exceedances");
  }

  @Test
  void inventoryCountsEachLabelOfEachFlight() {
    assertThat(runRecipe("Label inventory"))
        .containsExactly(
            "a.c10|10|0|null|203|202|1|6.7",
            "a.c10|10|0|null|206|301|0|10.0",
            "a.c10|10|0|null|270|301|0|10.0",
            "a.c10|10|0|null|346|602|0|20.03",
            "b.c10|10|0|null|203|301|1|10.0",
            "b.c10|10|0|null|206|301|0|10.0",
            "b.c10|10|0|null|270|301|0|10.0",
            "b.c10|10|0|null|346|503|0|16.73");
  }

  @Test
  void listsLabelsMissingFromIcd() {
    assertThat(runRecipe("Undefined labels"))
        .extracting(row -> row.substring(0, row.lastIndexOf('|')))
        .containsExactly("10|0|null|346|2|1105", "10|0|null|203|2|503");
  }

  @Test
  void findsDropoutsOfOneFlightAndOfOneSdi() {
    // 10:00 on day 62 is 1,474 hours after the start of the year.
    assertThat(runRecipe("Drop-outs"))
        .containsExactly(
            "a.c10|10|0|null|203|null|PT1474H5S|10.0", "b.c10|10|0|null|346|2|PT1474H10S|10.0");
  }

  @Test
  void exceedanceEndsAtAnInvalidValueOrWhenAnyConditionEnds() {
    assertThat(runRecipe("Exceedances"))
        .containsExactly(
            "a.c10|null|2.0|1.0|260.0", "a.c10|null|3.1|2.9|290.0", "b.c10|null|5.0|2.0|290.0");
  }

  private static List<String> runRecipe(String heading) {
    return session.sql(recipes.get(heading)).collectAsList().stream()
        .map(RecipesIT::formatRow)
        .toList();
  }

  /** Joins the cells, and shortens a path to its file name. */
  private static String formatRow(Row row) {
    return IntStream.range(0, row.size())
        .mapToObj(index -> String.valueOf(row.get(index)).replaceFirst(".*/", ""))
        .collect(joining("|"));
  }
}
