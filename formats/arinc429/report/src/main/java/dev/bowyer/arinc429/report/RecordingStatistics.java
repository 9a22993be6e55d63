package dev.bowyer.arinc429.report;

import static java.util.stream.Collectors.groupingBy;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;

import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

/** The first scan. It computes word statistics by file, bus and label, and selects the axis. */
final class RecordingStatistics {
  private static final int MAX_FILE_COUNT = 2000;

  final Axis axis;
  final WordStatistics total = new WordStatistics();
  final SortedMap<String, WordStatistics> byFile = new TreeMap<>();
  final SortedMap<BusId, WordStatistics> byBus = new TreeMap<>();
  final SortedMap<BusLabel, WordStatistics> byLabel = new TreeMap<>();

  /** The file of each row. For a single file it is a literal, which is much faster to group by. */
  final Column fileColumn;

  private final Map<BusId, List<BusLabel>> labelsByBus;
  private final Map<BusId, Set<String>> namesByBus = new HashMap<>();

  /** Scans the words view. */
  RecordingStatistics(Dataset<Row> words) {
    String[] fileUris = words.inputFiles();
    if (fileUris.length > MAX_FILE_COUNT) {
      throw new IllegalArgumentException(
          "Cannot report on %d files: the maximum is %d. Report on one flight at a time."
              .formatted(fileUris.length, MAX_FILE_COUNT));
    }
    Arrays.stream(fileUris).forEach(uri -> byFile.put(normalizeUri(uri), new WordStatistics()));
    fileColumn = (fileUris.length == 1 ? lit(fileUris[0]) : col("_metadata.file_path")).as("file");

    List<String> aggregates = new ArrayList<>(WordStatistics.AGGREGATES);
    for (Axis candidate : Axis.values()) {
      aggregates.add(Extent.getAggregateSql(candidate) + " AS `" + candidate.name() + "`");
    }
    List<Row> rows =
        aggregateByLabel(
                words, List.of(fileColumn, col("bus_name")), aggregates.toArray(String[]::new))
            .collectAsList();
    axis = selectAxis(rows);
    for (Row row : rows) {
      BusLabel label = BusLabel.fromRow(row);
      String file = getFilePath(row);
      Stream.of(
              total,
              byFile.computeIfAbsent(file, key -> new WordStatistics()),
              byBus.computeIfAbsent(label.bus(), key -> new WordStatistics()),
              byLabel.computeIfAbsent(label, key -> new WordStatistics()))
          .forEach(statistics -> statistics.addRow(row, axis));
      String busName = row.getAs("bus_name");
      if (busName != null) {
        namesByBus.computeIfAbsent(label.bus(), key -> new TreeSet<>()).add(busName);
      }
    }
    labelsByBus = byLabel.keySet().stream().collect(groupingBy(BusLabel::bus));
  }

  /** Groups {@code rows} by channel, bus, label and {@code extraKeys}. */
  static Dataset<Row> aggregateByLabel(
      Dataset<Row> rows, List<Column> extraKeys, String... aggregates) {
    Stream<Column> labelKeys = Stream.of("channel", "bus", "label").map(functions::col);
    Column[] columns = Arrays.stream(aggregates).map(functions::expr).toArray(Column[]::new);
    return rows.groupBy(Stream.concat(labelKeys, extraKeys.stream()).toArray(Column[]::new))
        .agg(columns[0], Arrays.copyOfRange(columns, 1, columns.length));
  }

  /** Returns the value of {@link #fileColumn} in {@code row}, as a key of {@link #byFile}. */
  static String getFilePath(Row row) {
    return normalizeUri(row.getAs("file"));
  }

  Path getAnyFileWithWords() {
    return new Path(total.extentsByFile.keySet().iterator().next());
  }

  List<BusLabel> getLabels(BusId bus) {
    return labelsByBus.getOrDefault(bus, List.of());
  }

  /** Returns the path of {@code file} below the deepest directory that contains all files. */
  String formatFileName(String file) {
    String prefix = StringUtils.getCommonPrefix(byFile.firstKey(), byFile.lastKey());
    return file.substring(prefix.lastIndexOf('/') + 1);
  }

  /** Returns the channel and number of {@code bus}, followed by its names if it has any. */
  String formatBusTitle(BusId bus) {
    String id = bus.equals(new BusId(null, null)) ? "unnumbered bus" : bus.toString();
    return namesByBus.containsKey(bus) ? id + " · " + String.join(", ", namesByBus.get(bus)) : id;
  }

  /**
   * Returns the length of the axis that the words of {@code file} cover. The relative time counter
   * limits it, so that a clock that is set during the recording does not make buckets years wide.
   */
  long getCoveredLength(String file) {
    long length = total.extentsByFile.getOrDefault(file, Extent.EMPTY).getLength();
    long counterLength = total.counterExtentsByFile.getOrDefault(file, Extent.EMPTY).getLength();
    return axis.isTime() && counterLength > 0 ? Math.min(length, counterLength) : length;
  }

  /** Spark returns the URI of a file in several equivalent forms. */
  static String normalizeUri(String uri) {
    return new Path(URI.create(uri)).toString();
  }

  /** Selects {@link Axis#DATE} only if every word with a day of the year also has a date. */
  private static Axis selectAxis(List<Row> rows) {
    if (countPositionedWords(rows, Axis.DATE) < countPositionedWords(rows, Axis.DAY)) {
      return Axis.DAY;
    }
    return Arrays.stream(Axis.values())
        .filter(axis -> countPositionedWords(rows, axis) > 0)
        .findFirst()
        .orElse(Axis.OFFSET);
  }

  private static long countPositionedWords(List<Row> rows, Axis axis) {
    return rows.stream().mapToLong(row -> getExtent(row, axis).count()).sum();
  }

  private static Extent getExtent(Row row, Axis axis) {
    return Extent.fromStruct(row.getAs(axis.name()));
  }
}
