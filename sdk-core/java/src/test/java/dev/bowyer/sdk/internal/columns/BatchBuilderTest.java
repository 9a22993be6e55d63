package dev.bowyer.sdk.internal.columns;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bowyer.sdk.ColumnType;
import dev.bowyer.sdk.ColumnType.Scalar;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class BatchBuilderTest {
  private static final List<String> NAMES = List.of("number", "text", "items");

  private final Random random = new Random(1);
  private final BatchBuilder builder = new BatchBuilder();
  private final ValueCursor cursor = new ValueCursor();
  private final ColumnBuffer number = declareColumn("number", Scalar.INT32);
  private final ColumnBuffer text = declareColumn("text", Scalar.STRING);
  private final ColumnBuffer items = declareColumn("items", ColumnType.arrayOf(Scalar.INT32));

  @Test
  void discardedRowsAndEarlierBatchesLeaveNoValues() {
    try (RootAllocator allocator = new RootAllocator()) {
      for (int rangeIndex = 0; rangeIndex < 50; rangeIndex++) {
        List<String> selectedNames = NAMES.stream().filter(name -> random.nextBoolean()).toList();
        List<ColumnType.Field> fields = builder.reset(selectedNames, Map.of());
        try (var batch = VectorSchemaRoot.create(ColumnTypes.toArrowSchema(fields), allocator)) {
          for (int batchIndex = 0; batchIndex < 4; batchIndex++) {
            List<List<@Nullable String>> expected = appendRows(random.nextInt(4 * rangeIndex + 1));
            builder.flushTo(batch);
            assertRows(batch, expected);
          }
        }
        // A query with a limit leaves rows in the builder.
        appendRows(10);
      }
    }
  }

  private ColumnBuffer declareColumn(String name, ColumnType type) {
    return builder.declare(new ColumnType.Field(name, type, ""));
  }

  /** Ends, discards or truncates rows at random, and returns the rows that remain. */
  private List<List<@Nullable String>> appendRows(int attemptCount) {
    List<List<@Nullable String>> rows = new ArrayList<>();
    for (int i = 0; i < attemptCount; i++) {
      List<@Nullable String> row = setRandomValues(i);
      switch (random.nextInt(10)) {
        case 0 -> builder.discardCurrentRow();
        case 1 -> {
          rows.subList(Math.max(0, rows.size() - 3), rows.size()).clear();
          builder.truncate(rows.size());
        }
        default -> {
          builder.endRow();
          rows.add(row);
        }
      }
    }
    return rows;
  }

  private List<@Nullable String> setRandomValues(int value) {
    @Nullable String[] row = new String[NAMES.size()];
    if (random.nextBoolean()) {
      number.setLong(value);
      row[0] = Integer.toString(value);
    }
    if (random.nextBoolean()) {
      text.setString("text " + value);
      row[1] = "text " + value;
    }
    if (random.nextBoolean()) {
      cursor.startNestedValue(items);
      boolean startsWithNull = random.nextBoolean();
      if (startsWithNull) {
        cursor.appendNull();
      }
      cursor.append(value);
      cursor.end();
      row[2] = (startsWithNull ? "[null," : "[") + value + "]";
    }
    return Arrays.asList(row);
  }

  private static void assertRows(VectorSchemaRoot batch, List<List<@Nullable String>> expected) {
    assertThat(batch.getRowCount()).isEqualTo(expected.size());
    for (FieldVector vector : batch.getFieldVectors()) {
      for (int row = 0; row < expected.size(); row++) {
        assertThat(Objects.toString(vector.getObject(row), null))
            .isEqualTo(expected.get(row).get(NAMES.indexOf(vector.getName())));
      }
    }
  }
}
