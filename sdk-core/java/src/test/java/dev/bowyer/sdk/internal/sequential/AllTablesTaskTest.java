package dev.bowyer.sdk.internal.sequential;

import static dev.bowyer.sdk.ColumnType.Scalar.INT8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bowyer.sdk.ColumnType;
import dev.bowyer.sdk.Counter;
import dev.bowyer.sdk.ReadRequest;
import dev.bowyer.sdk.ReadTask;
import dev.bowyer.sdk.Report;
import dev.bowyer.sdk.RowWriter;
import dev.bowyer.sdk.SequentialFormat;
import dev.bowyer.sdk.Tables;
import dev.bowyer.sdk.internal.io.MemoryInput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class AllTablesTaskTest {
  private static final List<ColumnType.Field> COLUMNS = List.of(INT8.toField("value"));
  private static final int FILE_LENGTH = 16 << 20;

  private final List<String> reasons = new ArrayList<>();

  private final Report report =
      new Report() {
        @Override
        public void count(Counter counter, long amount) {}

        @Override
        public void badRecord(long offset, long length, String reason) {
          reasons.add(reason);
        }

        @Override
        public void badFile(String reason) {
          reasons.add("bad file: " + reason);
        }

        @Override
        public void harmlessDamage(long offset, long length, String reason) {}

        @Override
        public void warn(String message) {}

        @Override
        public boolean wantsBatch() {
          return true;
        }
      };

  @Test
  void flushesIdleTablesAfter16MiBAndKeepsAnUnfinishedRow() throws IOException {
    List<String> batches =
        readBatches((input, tables) -> {
          writeRow(tables, "idle", 1);
          RowWriter unfinished = requireNonNull(tables.declareTable("open", COLUMNS).startRow());
          unfinished.append(2);
          input.skipNBytes(FILE_LENGTH);
          writeRow(tables, "idle", 3);
          unfinished.finish();
        });

    assertThat(batches).containsExactly("idle[]", "open[]", "idle[1]", "idle[3]", "open[2]");
    assertThat(reasons).isEmpty();
  }

  @Test
  void anInvalidValueOrTableLosesNoRowOfAnotherTable() throws IOException {
    List<String> batches =
        readBatches((input, tables) -> {
          RowWriter unfinished = requireNonNull(tables.declareTable("a", COLUMNS).startRow());
          unfinished.append(1);
          writeRow(tables, "b", 1000);
          tables.declareTable("invalid", List.of(INT8.toField("x"), INT8.toField("x")));
          unfinished.finish();
          for (int value = 2; value <= 4; value++) {
            writeRow(tables, "b", value);
          }
          tables.declareTable("b", List.of(INT8.toField("other")));
        });

    assertThat(batches).containsExactly("a[]", "b[]", "b[2, 3]", "a[1]", "b[4]");
    assertThat(reasons)
        .satisfiesExactly(
            reason -> assertThat(reason).contains("1000"),
            reason -> assertThat(reason).startsWith("the table invalid is invalid"),
            reason -> assertThat(reason).startsWith("the table b is declared again"));
  }

  private static void writeRow(Tables tables, String table, int value) {
    RowWriter row = requireNonNull(tables.declareTable(table, COLUMNS).startRow());
    row.append(value);
    row.finish();
  }

  /** Returns the table and the values of each batch. The batch size is 2. */
  private List<String> readBatches(SequentialFormat format) throws IOException {
    MemoryInput input = new MemoryInput("log", ByteBuffer.allocate(FILE_LENGTH));
    List<String> batches = new ArrayList<>();
    try (BufferAllocator allocator = new RootAllocator();
        ReadTask task =
            new AllTablesTask(
                format,
                new ReadRequest(
                    input, 0, Long.MAX_VALUE, List.of(), Map.of(), 2, allocator, report),
                new byte[ChunkedInputStream.CHUNK_SIZE])) {
      for (VectorSchemaRoot batch; (batch = task.next()) != null; ) {
        String table = AllTablesReader.getTableName(batch);
        if (table != null) {
          batches.add(table + batch.getVector(0));
        }
      }
    }
    return batches;
  }
}
