package ${package};

import dev.bowyer.sdk.ColumnType;
import dev.bowyer.sdk.ColumnType.Scalar;
import dev.bowyer.sdk.RowWriter;
import dev.bowyer.sdk.SequentialFormat;
import dev.bowyer.sdk.Tables;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;

/** Wraps {@link Parser}: it converts the messages of a log to tables and rows. */
final class Decoder implements SequentialFormat {
  private final long offsetMicros;

  Decoder(long offsetSeconds) {
    offsetMicros = offsetSeconds * 1_000_000;
  }

  @Override
  public Optional<String> defaultTable() {
    return Optional.of("readings");
  }

  // An exception here is corrupt input, and the rows that are already finished are kept.
  @Override
  public void decode(InputStream input, Tables tables) throws IOException {
    Parser parser = new Parser(input);
    Tables.Table[] tableById = new Tables.Table[256];
    for (Parser.Message message; (message = parser.readMessage()) != null; ) {
      if (message instanceof Parser.Definition definition) {
        var columns = definition.fields().stream().map(Decoder::convertField).toList();
        tableById[definition.tableId()] = tables.declareTable(definition.name(), columns);
      } else if (message instanceof Parser.Row row) {
        writeRow(tables, tableById[row.tableId()], row.values());
      }
    }
  }

  private void writeRow(Tables tables, Tables.Table table, List<Object> values) {
    RowWriter row = table.startRow();
    if (row == null) {
      return; // The query reads another table.
    }
    for (Object value : values) {
      if (value instanceof Long micros) {
        row.append(Math.addExact(micros, offsetMicros));
      } else if (value instanceof Integer number) {
        row.append(number);
      } else if (value instanceof Double number) {
        row.append(number);
      } else if (value instanceof String text) {
        row.append(text);
      } else if (value instanceof float[] numbers) {
        row.begin();
        for (float number : numbers) {
          row.append(number);
        }
        row.end();
      } else {
        row.appendNull();
        tables.count(Source.MISSING_VALUES, 1);
      }
    }
    row.finish();
  }

  /** Each column has the type that {@link #writeRow} appends. */
  private static ColumnType.Field convertField(Parser.Field field) {
    String name = field.name();
    return switch (field.type()) {
      case TIME -> new ColumnType.Field(name, Scalar.TIMESTAMP, "A time of the device's clock.");
      case INTEGER -> Scalar.UINT16.toField(name);
      case DOUBLE -> new ColumnType.Field(name, Scalar.FLOAT64, "Null if the device gave no value.");
      case TEXT -> Scalar.STRING.toField(name);
      case FLOATS -> ColumnType.arrayOf(Scalar.FLOAT32).toField(name);
    };
  }
}
