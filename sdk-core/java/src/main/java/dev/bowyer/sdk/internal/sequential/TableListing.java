package dev.bowyer.sdk.internal.sequential;

import static dev.bowyer.sdk.ColumnType.Scalar.STRING;
import static java.util.Objects.requireNonNull;

import dev.bowyer.sdk.ColumnType;
import dev.bowyer.sdk.Counter;
import dev.bowyer.sdk.RowWriter;
import dev.bowyer.sdk.Tables;
import dev.bowyer.sdk.internal.columns.ColumnTypes;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Implements {@code listTables}: each table that a decoder declares becomes a row of output. */
final class TableListing implements Tables {
  static final String NAME = "tables";
  static final List<ColumnType.Field> COLUMNS =
      List.of(
          new ColumnType.Field("path", STRING, "The path of the file."),
          new ColumnType.Field("table", STRING, "The value for the option table."),
          new ColumnType.Field("schema", STRING, "The columns of the table, in Spark's DDL."));

  private final Tables output;
  private final Set<String> names = new HashSet<>();

  TableListing(Tables output) {
    this.output = output;
  }

  @Override
  public Table declareTable(String name, List<ColumnType.Field> columns) {
    if (DecoderRun.addTableName(names, name)) {
      Table listing = output.declareTable(NAME, COLUMNS);
      if (!DecoderRun.acceptColumns(name, columns, output)) {
        return DecoderRun.UNSELECTED;
      }
      RowWriter row = requireNonNull(listing.startRow());
      row.append(path());
      row.append(name);
      row.append(ColumnTypes.toDdl(columns));
      row.finish();
    }
    return DecoderRun.UNSELECTED;
  }

  @Override
  public String path() {
    return output.path();
  }

  @Override
  public long offset() {
    return output.offset();
  }

  @Override
  public void count(Counter counter, long amount) {
    output.count(counter, amount);
  }

  @Override
  public void badRecord(long offset, long length, String reason) {
    output.badRecord(offset, length, reason);
  }

  @Override
  public void harmlessDamage(long offset, long length, String reason) {
    output.harmlessDamage(offset, length, reason);
  }

  @Override
  public void warn(String message) {
    output.warn(message);
  }
}
