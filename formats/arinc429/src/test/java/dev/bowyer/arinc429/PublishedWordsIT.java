package dev.bowyer.arinc429;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.bowyer.arinc429.testing.TestSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Decodes published example words with their published definitions. */
class PublishedWordsIT {
  private static final Pattern BNR = Pattern.compile("BNR range ([\\d.]+), (\\d+) bits");

  /** By word: definitions, as {@code encoding,msb,lsb,range,resolution}, and expected results. */
  private static final Map<String, List<ExpectedField>> NON_BNR_FIELDS =
      Map.of(
          "6972A016", List.of(new ExpectedField("binary_time", 18 * 3600 + 57 * 60 + 20, "normal")),
          "07559910", List.of(new ExpectedField("bcd_position", 75 + 59.9 / 60, "parity_error")),
          "76925890", List.of(new ExpectedField("bcd_position", -169 - 25.8 / 60, "normal")),
          "FE1404A1", List.of(new ExpectedField("bcd,29,11,,1", -78501, "normal")),
          "E1FDFCDB",
              List.of(
                  new ExpectedField("unsigned,26,19,,1", 127, "normal"),
                  new ExpectedField("unsigned,18,11,,1", 127, "normal")),
          "600C808B", List.of(new ExpectedField("unsigned,25,15,,1", 50, "normal")),
          "00485480", List.of(new ExpectedField("bcd,29,11,,0.1", 121.5, "parity_error")),
          "E000C807", List.of(new ExpectedField("unsigned,29,11,,1", 50, "normal")),
          "14000000", List.of(new ExpectedField("sign_magnitude,29,11,180", -45, "parity_error")),
          "1FF47000", List.of(new ExpectedField("bnr,29,11,,1", -740, "failure_warning")));

  private record ExpectedField(String definition, Number value, String status) {}

  @TempDir Path directory;

  @Test
  void allWordsDecodeToPublishedValues() throws IOException {
    String table = TestSpark.getCorpusFile("worked-words.csv").toString();
    List<Row> examples =
        TestSpark.getSession().read().option("header", true).csv(table).collectAsList();

    assertThat(examples).hasSize(30);
    for (Row word : examples) {
      List<ExpectedField> fields = getExpectedFields(word);
      List<Row> rows = decodeWord(word, fields);
      assertThat(rows).hasSameSizeAs(fields);
      for (int i = 0; i < rows.size(); i++) {
        ExpectedField field = fields.get(i);
        Double value = rows.get(i).getAs("value");
        assertThat(rows.get(i).<String>getAs("status")).as("%s", word).isEqualTo(field.status());
        if (field.value() == null) {
          assertThat(value).isNull();
        } else {
          assertThat(value).as("%s", word).isCloseTo(field.value().doubleValue(), within(1e-8));
        }
      }
    }
  }

  private static List<ExpectedField> getExpectedFields(Row word) {
    Matcher bnr = BNR.matcher(word.getAs("rule"));
    if (bnr.matches()) {
      String definition = "bnr,29," + (29 - Integer.parseInt(bnr.group(2))) + "," + bnr.group(1);
      String ssmStatus = word.getAs("ssm").equals("3") ? "normal" : "failure_warning";
      String status = word.getAs("odd_parity").equals("1") ? ssmStatus : "parity_error";
      return List.of(
          new ExpectedField(definition, Double.valueOf(word.getAs("recomputed_value")), status));
    }
    if (word.<String>getAs("parameter").startsWith("COUNTER-EXAMPLE")) {
      return List.of(
          new ExpectedField("unsigned,29,11,,0.125", 250, "normal"),
          new ExpectedField("bcd,29,11,,0.1", null, "invalid_digit"));
    }
    return NON_BNR_FIELDS.get(word.<String>getAs("word_hex"));
  }

  private List<Row> decodeWord(Row word, List<ExpectedField> fields) throws IOException {
    String hex = word.getAs("word_hex");
    StringBuilder icd = new StringBuilder("name,label,encoding,msb,lsb,range,resolution\n");
    for (int i = 0; i < fields.size(); i++) {
      icd.append("p%d,%s,%s\n".formatted(i, word.getAs("label_octal"), fields.get(i).definition()));
    }
    return TestSpark.read(
            Files.writeString(directory.resolve(hex + ".txt"), hex),
            "icd=" + Files.writeString(directory.resolve(hex + ".csv"), icd),
            "wordOrder=" + word.getAs("label_byte_order"),
            "keepInvalidValues=true")
        .collectAsList();
  }
}
