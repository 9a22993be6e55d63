package dev.bowyer.cli.core;

import static java.time.ZoneOffset.UTC;
import static java.util.stream.Collectors.joining;
import static scala.jdk.javaapi.CollectionConverters.asJavaCollection;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Prints rows as a table. Columns that exceed the terminal width continue in another block. */
final class RowPrinter {
  private static final DateTimeFormatter TIMESTAMP_FORMAT =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS").withZone(UTC);
  private static final DateTimeFormatter TIME_FORMAT =
      DateTimeFormatter.ofPattern("HH:mm:ss.SSSSSS");
  private static final int MAX_COLLECTION_WIDTH = 80;
  private static final int MAX_ROW_COUNT = 1_000_000;
  private static final String COLUMN_SEPARATOR = "  ";

  /** A longer cell overflows its column, so that one long value does not pad every row. */
  private static final int MAX_COLUMN_WIDTH = 200;

  @Option(
      names = {"-n", "--rows"},
      paramLabel = "N",
      description = "The maximum number of rows to print. Default: ${DEFAULT-VALUE}.")
  private int limit;

  RowPrinter(int limit) {
    this.limit = limit;
  }

  void printRows(Dataset<Row> data, Terminal terminal) {
    if (limit < 0 || limit > MAX_ROW_COUNT) {
      throw new IllegalArgumentException(
          "Invalid -n %d. Expected 0 to %d. For more rows, use 'bowyer convert'."
              .formatted(limit, MAX_ROW_COUNT));
    }
    List<Row> fetchedRows = data.takeAsList(limit + 1);
    List<Row> rows = fetchedRows.subList(0, Math.min(limit, fetchedRows.size()));
    List<List<String>> columns = new ArrayList<>();
    for (StructField field : data.schema().fields()) {
      int index = columns.size();
      columns.add(
          formatColumn(
              field.name() + (field.dataType() instanceof TimestampType ? " (UTC)" : ""),
              rows.stream().map(row -> formatValue(row.get(index))),
              field.dataType() instanceof NumericType));
    }
    if (columns.stream().mapToInt(RowPrinter::getColumnWidth).sum() - COLUMN_SEPARATOR.length()
        <= terminal.getWidth()) {
      printBlock(columns, terminal);
    } else {
      Stream<String> rowNumbers = IntStream.rangeClosed(1, rows.size()).mapToObj(Integer::toString);
      printBlocks(formatColumn("#", rowNumbers, true), columns, terminal);
    }
    if (fetchedRows.size() > limit) {
      terminal.printDiagnostic("Showing only the first " + limit + " rows. Use -n to print more.");
    } else if (fetchedRows.isEmpty() && !columns.isEmpty()) {
      terminal.printDiagnostic("The result has no rows.");
    }
  }

  private static void printBlocks(
      List<String> rowNumbers, List<List<String>> columns, Terminal terminal) {
    for (int columnIndex = 0; columnIndex < columns.size(); ) {
      if (columnIndex > 0) {
        terminal.printLine("");
      }
      List<List<String>> block = new ArrayList<>(List.of(rowNumbers));
      int remainingWidth =
          terminal.getWidth() + COLUMN_SEPARATOR.length() - getColumnWidth(rowNumbers);
      do {
        remainingWidth -= getColumnWidth(columns.get(columnIndex));
        block.add(columns.get(columnIndex++));
      } while (columnIndex < columns.size()
          && getColumnWidth(columns.get(columnIndex)) <= remainingWidth);
      printBlock(block, terminal);
    }
  }

  private static void printBlock(List<List<String>> columns, Terminal terminal) {
    IntStream.range(0, columns.isEmpty() ? 0 : columns.get(0).size())
        .mapToObj(lineIndex ->
            columns.stream().map(cells -> cells.get(lineIndex)).collect(joining(COLUMN_SEPARATOR)))
        .forEach(terminal::printLine);
  }

  private static int getColumnWidth(List<String> column) {
    return column.get(0).length() + COLUMN_SEPARATOR.length();
  }

  /** Returns the heading, a separator line and the cells, padded to one width. */
  private static List<String> formatColumn(
      String heading, Stream<String> values, boolean alignRight) {
    List<String> cells =
        new ArrayList<>(
            Stream.concat(Stream.of(heading), values)
                .map(Terminal::escapeControlCharacters)
                .toList());
    int width =
        Math.min(MAX_COLUMN_WIDTH, cells.stream().mapToInt(String::length).max().orElseThrow());
    cells.add(1, "-".repeat(width));
    cells.replaceAll(
        cell -> alignRight ? StringUtils.leftPad(cell, width) : StringUtils.rightPad(cell, width));
    return cells;
  }

  private static String formatValue(@Nullable Object value) {
    if (value instanceof Instant instant) {
      return TIMESTAMP_FORMAT.format(instant);
    } else if (value instanceof Duration duration) {
      Duration magnitude = duration.abs();
      LocalTime time = LocalTime.MIDNIGHT.plus(magnitude.minusDays(magnitude.toDays()));
      return (duration.isNegative() ? "-" : "")
          + magnitude.toDays()
          + "d "
          + TIME_FORMAT.format(time);
    } else if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    } else if (value instanceof byte[] bytes) {
      return StringUtils.abbreviate(
          HexFormat.of().formatHex(bytes, 0, Math.min(bytes.length, MAX_COLLECTION_WIDTH)),
          MAX_COLLECTION_WIDTH);
    } else if (value instanceof scala.collection.Iterable<?> items) {
      return formatList(asJavaCollection(items).stream(), "[", "]");
    } else if (value instanceof scala.Tuple2<?, ?> entry) {
      return formatValue(entry._1()) + ": " + formatValue(entry._2());
    } else if (value instanceof Row row) {
      return formatList(IntStream.range(0, row.size()).mapToObj(row::get), "{", "}");
    }
    return String.valueOf(value);
  }

  private static String formatList(Stream<?> items, String prefix, String suffix) {
    String text =
        items.limit(MAX_COLLECTION_WIDTH).map(RowPrinter::formatValue).collect(joining(", "));
    return prefix + StringUtils.abbreviate(text, MAX_COLLECTION_WIDTH) + suffix;
  }
}
