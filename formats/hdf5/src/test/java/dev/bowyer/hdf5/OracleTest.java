package dev.bowyer.hdf5;

import static dev.bowyer.hdf5.Fixtures.SOURCE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bowyer.sdk.testing.Read;
import dev.bowyer.sdk.testing.Read.Outcome;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compares each fixture with the rows that h5py, netCDF4 or xarray read from it. */
class OracleTest {
  private static final int SMALL_BATCH_SIZE = 13;

  static Stream<String> listQueries() {
    return Fixtures.listNames(".arrow");
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("listQueries")
  void matchesOracleRegardlessOfSplitsAndBatchSize(String query) throws IOException {
    try (BufferAllocator allocator = new RootAllocator();
        ArrowStreamReader oracle =
            new ArrowStreamReader(
                new ByteArrayInputStream(Fixtures.getEntry(query + ".arrow")), allocator)) {
      VectorSchemaRoot expectedBatch = oracle.getVectorSchemaRoot();
      List<Field> expectedFields = expectedBatch.getSchema().getFields();
      List<List<Object>> expectedRows = new ArrayList<>();
      while (oracle.loadNextBatch()) {
        expectedRows.addAll(Read.toRows(expectedBatch));
      }
      Read read = Fixtures.createRead(query.substring(0, query.indexOf('.')));
      expectedBatch.getSchema().getCustomMetadata().forEach(read::option);

      Outcome singleSplit = read.run(SOURCE);
      assertThat(singleSplit.columnNames())
          .isEqualTo(expectedFields.stream().map(Field::getName).toList());
      assertThat(getTypes(singleSplit.schema().getFields())).isEqualTo(getTypes(expectedFields));
      assertThat(singleSplit.damage()).isEmpty();
      assertThat(normalizeValue(singleSplit.rows())).isEqualTo(normalizeValue(expectedRows));

      Outcome manySplits =
          read.splitCount(7)
              .batchSize(SMALL_BATCH_SIZE)
              .onBatch(
                  batch -> assertThat(batch.getRowCount()).isLessThanOrEqualTo(SMALL_BATCH_SIZE))
              .run(SOURCE);
      assertThat(normalizeValue(manySplits.rows())).isEqualTo(normalizeValue(expectedRows));
    }
  }

  private static List<?> getTypes(List<Field> fields) {
    return fields.stream()
        .map(field -> List.of(field.getType(), getTypes(field.getChildren())))
        .toList();
  }

  /**
   * Returns a value whose {@code equals} compares byte arrays by content and struct fields in
   * order.
   */
  private static Object normalizeValue(Object value) {
    if (value instanceof List<?> list) {
      return list.stream().map(OracleTest::normalizeValue).toList();
    } else if (value instanceof Map<?, ?> struct) {
      return struct.entrySet().stream()
          .map(field -> List.of(field.getKey(), normalizeValue(field.getValue())))
          .toList();
    }
    return value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value;
  }
}
