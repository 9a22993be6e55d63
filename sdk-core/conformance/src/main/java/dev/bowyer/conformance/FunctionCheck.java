package dev.bowyer.conformance;

import static org.apache.spark.sql.functions.call_function;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.inline;
import static org.apache.spark.sql.functions.map;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

/**
 * Checks that {@code from_FORMAT} gives the rows of {@code load()} for the bytes of each sample.
 */
record FunctionCheck(FormatUnderTest tested) {
  private static final String REMEDY =
      "make the rows depend only on the file's bytes, its path and the options.";

  void run() {
    String shortName = DirectReader.findSource(tested.format).shortName();
    String function = "from_" + shortName.toLowerCase(Locale.ROOT).replaceAll("\\W", "_");
    String description = "the samples with " + function;
    List<Row> rows = new ArrayList<>();
    for (Path sample : tested.samples) {
      rows.addAll(
          tested.run(description, REMEDY, () -> decodeSample(function, sample).collectAsList()));
    }
    RowChecks.assertNoDifference(
        description, REMEDY, tested.rows.findDifferenceInAnyOrder(CollectedRows.of(rows)));
  }

  private Dataset<Row> decodeSample(String function, Path sample) throws Exception {
    Column[] options =
        createOptions(sample).entrySet().stream()
            .flatMap(option -> Stream.of(option.getKey(), option.getValue()))
            .map(functions::lit)
            .toArray(Column[]::new);
    return tested
        .spark
        .createDataset(List.of(Files.readAllBytes(sample)), Encoders.BINARY())
        .select(inline(call_function(function, col("value"), map(options))));
  }

  /** Omits the options of scans, such as {@code mergeSchema}, which the function rejects. */
  private Map<String, String> createOptions(Path sample) throws Exception {
    List<String> formatOptions = tested.directReader.getOptionNames();
    Map<String, String> given = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    given.putAll(tested.options);
    Map<String, String> options = new TreeMap<>();
    Stream.concat(formatOptions.stream(), Stream.of("mode", "columnNameOfCorruptRecord"))
        .filter(given::containsKey)
        .forEach(name -> options.put(name, given.get(name)));
    options.put(qualifyName("fileName", formatOptions), "file:" + sample.toUri().getPath());
    if (!tested.directReader.hasFixedSchema()) {
      options.put(qualifyName("schema", formatOptions), tested.schema.toDDL());
    }
    return options;
  }

  private static String qualifyName(String name, List<String> formatOptions) {
    return formatOptions.stream().anyMatch(name::equalsIgnoreCase) ? "bowyer." + name : name;
  }
}
