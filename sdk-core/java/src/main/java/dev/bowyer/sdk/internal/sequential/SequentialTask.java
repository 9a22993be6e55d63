package dev.bowyer.sdk.internal.sequential;

import dev.bowyer.sdk.ColumnType;
import dev.bowyer.sdk.ReadRequest;
import dev.bowyer.sdk.ReadTask;
import dev.bowyer.sdk.SequentialFormat;
import dev.bowyer.sdk.Tables;
import dev.bowyer.sdk.internal.columns.BatchBuilder;
import java.io.IOException;
import java.util.List;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/** Returns one table of one file as batches. It owns the Arrow memory. */
final class SequentialTask extends ReadTask implements TableScan.Selection {
  private final BatchBuilder builder = new BatchBuilder();
  private final String table;
  private final TableScan scan;
  private final TableWriter writer;
  private final VectorSchemaRoot batch;
  private boolean exhausted;

  SequentialTask(
      SequentialFormat format,
      String table,
      List<ColumnType.Field> columns,
      ReadRequest request,
      byte[] chunk) {
    columns.forEach(builder::declare);
    this.table = table;
    this.scan = new TableScan(format, this, request, chunk);
    this.writer = new TableWriter(builder, request.batchSize(), scan, scan::yieldBatch);
    this.batch = builder.reset(request);
  }

  @Override
  public Tables.Table selectTable(String name, List<ColumnType.Field> columns) {
    if (!name.equals(table)) {
      return DecoderRun.UNSELECTED;
    }
    TableScan.validateRedeclaration(name, builder.getFields(), columns);
    return writer;
  }

  @Override
  public void discardUnfinishedRow() {
    writer.discardRow();
  }

  @Override
  public @Nullable VectorSchemaRoot next() throws IOException {
    if (exhausted) {
      return null;
    }
    exhausted = scan.fillBatch();
    builder.flushTo(batch);
    return batch;
  }

  @Override
  public void close() {
    try (batch) {
      scan.stop();
    }
  }
}
