package dev.bowyer.examples.dataflash;

import dev.bowyer.examples.dataflash.parser.Field;
import dev.bowyer.examples.dataflash.parser.FieldType;
import dev.bowyer.examples.dataflash.parser.LogParser;
import dev.bowyer.examples.dataflash.parser.MessageFormat;
import dev.bowyer.sdk.ColumnType;
import dev.bowyer.sdk.ColumnType.Scalar;
import dev.bowyer.sdk.RowWriter;
import dev.bowyer.sdk.Tables;
import java.nio.ByteBuffer;

/** Converts the definitions and messages of one log to tables and rows. */
record Decoder(Tables tables) implements LogParser.Listener {
  @Override
  public LogParser.MessageHandler onDefinition(MessageFormat format) {
    var columns = format.fields().stream().map(Decoder::convertField).toList();
    Tables.Table table = tables.declareTable(format.name(), columns);
    return body -> {
      RowWriter row = table.startRow();
      if (row != null) {
        format.fields().forEach(field -> appendValue(row, field, body));
        row.finish();
      }
    };
  }

  @Override
  public void onCorruptRange(long offset, long length, String reason) {
    tables.badRecord(offset, length, reason);
  }

  private static void appendValue(RowWriter row, Field field, ByteBuffer body) {
    switch (field.type().getKind()) {
      case INTEGER -> row.append(field.readInteger(body));
      case FLOAT -> row.append(field.readFloat(body));
      case DOUBLE -> row.append(field.readDouble(body));
      case TEXT -> row.append(field.readText(body));
      case BYTES -> row.append(body, field.offset(), field.type().getSize());
      case ARRAY -> {
        row.begin();
        for (int i = 0; i < FieldType.ARRAY_LENGTH; i++) {
          row.append(field.readElement(body, i));
        }
        row.end();
      }
    }
  }

  private static ColumnType.Field convertField(Field field) {
    ColumnType type =
        switch (field.type()) {
          case INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, UINT64 ->
              Scalar.valueOf(field.type().name());
          case FLOAT16, FLOAT32 -> Scalar.FLOAT32;
          case FLOAT64, CENTI_INT16, CENTI_UINT16, CENTI_INT32, CENTI_UINT32, DEGREES ->
              Scalar.FLOAT64;
          case CHAR4, CHAR16, CHAR64 -> Scalar.STRING;
          case BYTES64 -> Scalar.BINARY;
          case INT16_ARRAY -> ColumnType.arrayOf(Scalar.INT16, FieldType.ARRAY_LENGTH);
        };
    return type.toField(field.name());
  }
}
