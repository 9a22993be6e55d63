package dev.bowyer.sdk;

import static dev.bowyer.sdk.ColumnType.Scalar.FLOAT32;
import static dev.bowyer.sdk.ColumnType.Scalar.INT32;
import static dev.bowyer.sdk.ColumnType.Scalar.INT8;
import static dev.bowyer.sdk.ColumnType.Scalar.STRING;
import static dev.bowyer.sdk.ColumnType.Scalar.UINT32;
import static dev.bowyer.sdk.ColumnType.arrayOf;
import static dev.bowyer.sdk.ColumnType.decimalOf;
import static dev.bowyer.sdk.ColumnType.enumOf;
import static dev.bowyer.sdk.ColumnType.mapOf;
import static dev.bowyer.sdk.ColumnType.structOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bowyer.sdk.ColumnType.Scalar;
import dev.bowyer.sdk.internal.spark.vector.SparkTypes;
import dev.bowyer.sdk.testing.Read;
import dev.bowyer.sdk.testing.Read.Outcome;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.validate.ValidateVectorBufferVisitor;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;

/** The column types, as written through a {@link ValueWriter}. */
class ValueWriterTest {
  private static final List<Scalar> SCALARS = List.of(Scalar.values());

  /** Writes seeded rows, and records the expected value of each in the form of {@link Read}. */
  private static final class RandomFormat implements SequentialFormat {
    private final int seed;
    final List<List<Object>> expectedRows = new ArrayList<>();

    RandomFormat(int seed) {
      this.seed = seed;
    }

    @Override
    public void decode(InputStream input, Tables tables) {
      Random random = new Random(seed);
      List<ColumnType.Field> columns = generateFields(random, 0);
      Tables.Table table = tables.declareTable("a", columns);
      expectedRows.clear();
      for (int i = 0; i < 80; i++) {
        RowWriter row = table.startRow();
        if (row == null) {
          return;
        }
        List<Object> values = new ArrayList<>();
        columns.forEach(column -> values.add(writeNullable(random, column.type(), row)));
        if (random.nextInt(5) > 0) {
          row.finish();
          expectedRows.add(values);
        }
      }
    }
  }

  @Test
  void randomRowsKeepTheirValuesInBatchesOfAnySize() throws IOException {
    for (int seed = 0; seed < 100; seed++) {
      RandomFormat format = new RandomFormat(seed);
      Read read = createRead().batchSize(1 + seed).onBatch(ValueWriterTest::validateBuffers);
      Outcome outcome = read.run(format);
      assertThat(outcome.damage()).isEmpty();
      assertThat(toText(outcome.rows())).as("seed %d", seed).isEqualTo(toText(format.expectedRows));
      String name = outcome.columnNames().get(0);
      assertThat(toText(read.columns(name).run(format).column(name)))
          .isEqualTo(toText(outcome.column(name)));
    }
  }

  @Test
  void sparkParsesTheListedSchema() throws IOException {
    for (int seed = 0; seed < 30; seed++) {
      RandomFormat format = new RandomFormat(seed);
      Object ddl =
          new Read(new byte[1]).option("listTables", "true").run(format).column("schema").get(0);
      assertThat(StructType.fromDDL((String) ddl))
          .isEqualTo(SparkTypes.convertSchema(createRead().run(format).schema()));
    }
  }

  @Test
  void aValueThatItsTypeCannotHoldLosesOnlyItsRow() throws IOException {
    assertRejected(INT8, row -> row.append(128), "v is 128, outside the range of INT8");
    assertRejected(UINT32, row -> row.append(-1), "v is -1, outside the range of UINT32");
    assertRejected(STRING, row -> row.append(new byte[] {-1}), "v is not UTF-8");
    assertRejected(enumOf(List.of("a")), row -> row.append(1), "v is 1, and its enum has 1 labels");
    assertRejected(
        decimalOf(3, 1), row -> row.append(-1000), "v is -100.0, which does not fit DECIMAL(3,1)");
    for (String value : List.of("100", "0.01", "1E+999999999", "1E-999999999")) {
      assertRejected(
          decimalOf(3, 1),
          row -> row.append(new BigDecimal(value)),
          "v is " + value + ", which does not fit DECIMAL(3,1)");
    }
    assertRejected(
        arrayOf(INT8, 2), row -> writeNulls(row, 3), "v has 3 elements, and its type has 2");
    assertRejected(mapOf(INT8, INT8), row -> writeNulls(row, 2), "v.key is null");
  }

  @Test
  void aCallThatDoesNotMatchTheSchemaFailsTheQuery() {
    assertFails(INT32, row -> row.append("1"), "Cannot write a string to v, whose type is INT");
    assertFails(FLOAT32, row -> row.append(1), "Cannot write an integer to v");
    assertFails(FLOAT32, row -> row.append(1.0), "Cannot write a double to v");
    assertFails(INT32, RowWriter::begin, "Cannot write a nested value to v");
    assertFails(INT32, RowWriter::end, "none is begun");
    assertFails(INT32, row -> {}, "No value was written for v.");
    assertFails(arrayOf(INT8), RowWriter::begin, "The value of v is not complete");
    ColumnType struct = structOf(List.of(INT8.toField("x")));
    assertFails(struct, row -> writeNulls(row, 0), "No value was written for v.x.");
    assertFails(struct, row -> writeNulls(row, 2), "after the last field, v.x.");
    assertFails(mapOf(INT8, INT8), row -> writeNulls(row, 1), "No value was written for v.value.");
  }

  @Test
  void aSchemaBeyondTheLimitsIsABadFile() {
    ColumnType deep = INT8;
    ColumnType exponential = INT8;
    for (int depth = 0; depth < 32; depth++) {
      deep = arrayOf(deep);
      exponential = depth < 30 ? mapOf(exponential, exponential) : exponential;
    }
    assertBadFile(deep, "nested more than 32 levels deep");
    assertBadFile(exponential, "more than 65536 columns and nested fields");
    assertBadFile(structOf(List.of(INT8.toField("x"), INT8.toField("x"))), "x is declared twice");
  }

  private static void validateBuffers(VectorSchemaRoot batch) {
    batch.getFieldVectors().forEach(v -> v.accept(new ValidateVectorBufferVisitor(), null));
  }

  private static void assertBadFile(ColumnType type, String message) {
    assertThatThrownBy(() -> writeRows(createRead(), type, RowWriter::appendNull))
        .isInstanceOf(BadFileException.class)
        .hasMessageContaining(message);
  }

  private static void assertRejected(ColumnType type, Consumer<RowWriter> write, String reason)
      throws IOException {
    for (Read read : List.of(createRead(), createRead().columns())) {
      Outcome outcome = writeRows(read, type, write);
      assertThat(outcome.rows()).hasSize(1);
      assertThat(outcome.damage())
          .containsExactly(new Read.Damage(0, 0, "the value of " + reason, false));
    }
  }

  private static void assertFails(ColumnType type, Consumer<RowWriter> write, String message) {
    assertThatThrownBy(() -> writeRows(createRead(), type, write))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining(message);
  }

  /** Writes a row with {@code write}, and then a null row. */
  private static Outcome writeRows(Read read, ColumnType type, Consumer<RowWriter> write)
      throws IOException {
    return read.run((input, tables) -> {
      Tables.Table table = tables.declareTable("a", List.of(type.toField("v")));
      for (Consumer<RowWriter> writer : List.of(write, RowWriter::appendNull)) {
        RowWriter row = table.startRow();
        writer.accept(row);
        row.finish();
      }
    });
  }

  private static void writeNulls(ValueWriter writer, int count) {
    writer.begin();
    IntStream.range(0, count).forEach(i -> writer.appendNull());
    writer.end();
  }

  private static Read createRead() {
    return new Read(new byte[1]).option("table", "a");
  }

  private static List<ColumnType.Field> generateFields(Random random, int depth) {
    return IntStream.range(0, 1 + random.nextInt(4))
        .mapToObj(i -> generateType(random, depth).toField(i == 1 ? "a `b" : "f" + i))
        .toList();
  }

  private static ColumnType generateType(Random random, int depth) {
    return switch (random.nextInt(depth < 3 ? 12 : 8)) {
      case 0 -> decimalOf(2 + random.nextInt(37), 2);
      case 1 -> enumOf(List.of("label0", "label1", "label2"));
      case 8 -> arrayOf(generateType(random, depth + 1));
      case 9 -> arrayOf(generateType(random, depth + 1), random.nextInt(3));
      case 10 -> structOf(generateFields(random, depth + 1));
      case 11 -> mapOf(random.nextBoolean() ? STRING : INT32, generateType(random, depth + 1));
      default -> SCALARS.get(random.nextInt(SCALARS.size()));
    };
  }

  private static Object writeNullable(Random random, ColumnType type, ValueWriter writer) {
    if (random.nextInt(5) == 0) {
      writer.appendNull();
      return null;
    }
    return writeValue(random, type, writer);
  }

  private static Object writeValue(Random random, ColumnType type, ValueWriter writer) {
    if (type instanceof Scalar scalar) {
      return writeScalar(random, scalar, writer);
    } else if (type instanceof ColumnType.DecimalType decimal) {
      BigDecimal value = new BigDecimal(new BigInteger(3 * decimal.precision(), random), 2);
      BigDecimal signed = random.nextBoolean() ? value : value.negate();
      if (decimal.precision() < 20 && random.nextBoolean()) {
        writer.append(signed.unscaledValue().longValueExact());
      } else {
        writer.append(random.nextBoolean() ? signed.stripTrailingZeros() : signed.setScale(5));
      }
      return signed;
    } else if (type instanceof ColumnType.EnumType) {
      int index = random.nextInt(3);
      writer.append(index);
      return "label" + index;
    }
    writer.begin();
    Object content = writeContent(random, type, writer);
    writer.end();
    return content;
  }

  private static Object writeContent(Random random, ColumnType type, ValueWriter writer) {
    if (type instanceof ColumnType.StructType struct) {
      Map<String, Object> fields = new LinkedHashMap<>();
      struct
          .fields()
          .forEach(field -> fields.put(field.name(), writeNullable(random, field.type(), writer)));
      return fields;
    }
    List<Object> entries = new ArrayList<>();
    int length = random.nextInt(4);
    if (type instanceof ColumnType.ArrayType array) {
      while (entries.size() < array.length().orElse(length)) {
        entries.add(writeNullable(random, array.element(), writer));
      }
    } else if (type instanceof ColumnType.MapType map) {
      while (entries.size() < length) {
        Map<String, Object> entry = new LinkedHashMap<>();
        entry.put("key", writeValue(random, map.key(), writer));
        entry.put("value", writeNullable(random, map.value(), writer));
        entries.add(entry);
      }
    }
    return entries;
  }

  private static Object writeScalar(Random random, Scalar type, ValueWriter writer) {
    long bits = random.nextLong();
    Object value =
        switch (type) {
          case BOOLEAN -> bits < 0;
          case INT8 -> bits >> 56;
          case INT16 -> bits >> 48;
          case INT32, DATE -> bits >> 32;
          case INT64, UINT64, TIMESTAMP -> bits;
          case UINT8 -> bits >>> 56;
          case UINT16 -> bits >>> 48;
          case UINT32 -> bits >>> 32;
          case FLOAT32 -> random.nextFloat();
          case FLOAT64 -> random.nextDouble();
          case STRING -> "é".repeat(random.nextInt(3));
          case BINARY -> BigInteger.valueOf(bits).toByteArray();
        };
    if (value instanceof Long integer) {
      writer.append(integer);
    } else if (value instanceof Boolean flag) {
      writer.append(flag);
    } else if (value instanceof Float number) {
      writer.append(number);
    } else if (value instanceof Double number) {
      writer.append(number);
    } else if (value instanceof String text) {
      writer.append(text);
    } else {
      writer.append((byte[]) value);
    }
    return type == Scalar.UINT64 ? Long.toUnsignedString(bits) : value;
  }

  /** Formats {@code value} without regard to integer widths. Arrow omits a struct's null fields. */
  private static String toText(Object value) {
    if (value instanceof List<?> list) {
      return list.stream().map(ValueWriterTest::toText).toList().toString();
    } else if (value instanceof Map<?, ?> struct) {
      return struct.entrySet().stream()
          .filter(field -> field.getValue() != null)
          .map(field -> field.getKey() + "=" + toText(field.getValue()))
          .toList()
          .toString();
    }
    return value instanceof byte[] bytes ? Arrays.toString(bytes) : String.valueOf(value);
  }
}
