package dev.bowyer.sdk.internal.sequential;

import dev.bowyer.sdk.ColumnType;
import dev.bowyer.sdk.ReadRequest;
import dev.bowyer.sdk.ReadTask;
import dev.bowyer.sdk.RowWriter;
import dev.bowyer.sdk.SequentialFormat;
import dev.bowyer.sdk.Tables;
import dev.bowyer.sdk.internal.columns.BatchBuilder;
import dev.bowyer.sdk.internal.columns.ColumnTypes;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Returns every table of one file as batches. It owns the Arrow memory. */
final class AllTablesTask extends ReadTask implements TableScan.Selection {
  /**
   * Every table's rows are returned and its buffers freed after this many bytes of input, so that
   * memory does not grow by a batch for each table.
   */
  private static final int FLUSH_INTERVAL_BYTES = 16 << 20;

  /** Rows that are ready to be returned. A table's first batch has no builder. */
  private record PendingBatch(Schema schema, @Nullable BatchBuilder builder) {}

  private record Buffer(BatchBuilder builder, TableWriter writer) {}

  private final ReadRequest request;
  private final TableScan scan;
  private final Set<String> names = new HashSet<>();

  /** The tables whose columns are valid. */
  private final Map<String, BufferedTable> tables = new LinkedHashMap<>();

  private final Queue<PendingBatch> pendingBatches = new ArrayDeque<>();
  private VectorSchemaRoot batch = VectorSchemaRoot.of();
  private long flushOffset = FLUSH_INTERVAL_BYTES;
  private boolean exhausted;

  AllTablesTask(SequentialFormat format, ReadRequest request, byte[] chunk) {
    this.request = request;
    this.scan = new TableScan(format, this, request, chunk);
  }

  @Override
  public Tables.Table selectTable(String name, List<ColumnType.Field> columns) {
    if (DecoderRun.addTableName(names, name) && DecoderRun.acceptColumns(name, columns, scan)) {
      BufferedTable added = new BufferedTable(name, List.copyOf(columns));
      tables.put(name, added);
      pendingBatches.add(new PendingBatch(added.schema, null));
    }
    BufferedTable table = tables.get(name);
    if (table == null) {
      return DecoderRun.UNSELECTED;
    }
    TableScan.validateRedeclaration(name, table.columns, columns);
    return table;
  }

  @Override
  public @Nullable VectorSchemaRoot next() throws IOException {
    batch.close();
    batch = VectorSchemaRoot.of();
    if (pendingBatches.isEmpty() && !exhausted && scan.fillBatch()) {
      exhausted = true;
      tables.values().forEach(BufferedTable::releaseBuffer);
    }
    PendingBatch pending = pendingBatches.poll();
    if (pending == null) {
      return exhausted ? null : batch;
    }
    batch = VectorSchemaRoot.create(pending.schema(), request.allocator());
    if (pending.builder() != null) {
      pending.builder().flushTo(batch);
    }
    return batch;
  }

  @Override
  public void close() {
    try {
      scan.stop();
    } finally {
      batch.close();
    }
  }

  /** Called by the decoder's thread, which may have started rows of several tables. */
  private void flushTables() {
    flushOffset = scan.offset() + FLUSH_INTERVAL_BYTES;
    for (BufferedTable table : tables.values()) {
      if (table.buffer != null && !table.buffer.writer().hasUnfinishedRow()) {
        table.releaseBuffer();
      }
    }
    scan.yieldBatch();
  }

  private final class BufferedTable implements Tables.Table {
    private final List<ColumnType.Field> columns;
    private final Schema schema;
    private @Nullable Buffer buffer;

    BufferedTable(String name, List<ColumnType.Field> columns) {
      this.columns = columns;
      this.schema =
          AllTablesReader.createTableSchema(name, ColumnTypes.toArrowSchema(columns).getFields());
    }

    @Override
    public RowWriter startRow() {
      if (scan.offset() >= flushOffset) {
        flushTables();
      }
      if (buffer == null) {
        buffer = createBuffer();
      }
      return buffer.writer().startRow();
    }

    /** Passes the finished rows on. The next row gets a new buffer. */
    void releaseBuffer() {
      if (buffer != null) {
        pendingBatches.add(new PendingBatch(schema, buffer.builder()));
        buffer = null;
      }
    }

    private Buffer createBuffer() {
      BatchBuilder builder = new BatchBuilder();
      columns.forEach(builder::declare);
      builder.reset(columns.stream().map(ColumnType.Field::name).toList(), Map.of());
      Runnable fullBatchHandler =
          () -> {
            pendingBatches.add(new PendingBatch(schema, builder));
            scan.yieldBatch();
          };
      return new Buffer(
          builder, new TableWriter(builder, request.batchSize(), scan, fullBatchHandler));
    }
  }
}
