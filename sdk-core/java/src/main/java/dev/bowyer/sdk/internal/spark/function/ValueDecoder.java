package dev.bowyer.sdk.internal.spark.function;

import dev.bowyer.sdk.BadFileException;
import dev.bowyer.sdk.FormatReader;
import dev.bowyer.sdk.MissingTableException;
import dev.bowyer.sdk.Option;
import dev.bowyer.sdk.ReadRequest;
import dev.bowyer.sdk.ReadTask;
import dev.bowyer.sdk.internal.badrecords.ValueReport;
import dev.bowyer.sdk.internal.io.MemoryInput;
import dev.bowyer.sdk.internal.options.CommonOptions;
import dev.bowyer.sdk.internal.read.FormatProvider;
import dev.bowyer.sdk.internal.spark.schema.SchemaMatcher;
import dev.bowyer.sdk.internal.spark.vector.SparkTypes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.util.ArrowUtils;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Evaluates {@link FromFormat} with one reader, as a task reads one small file after another. */
final class ValueDecoder implements BoundFunction.Evaluator {
  private static final Option<String> TABLE = Option.text("table", "");

  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Result(byte[] value, ArrayData rows) {}

  private final FromFormat.Call call;
  private final CommonOptions options;
  private final FormatReader reader;
  private final BufferAllocator allocator;
  private final RowCollector rows;
  private final ValueReport report;

  private @Nullable Schema matchedSchema;

  /** The field of {@link #matchedSchema} for each column that it has. */
  private Map<String, StructField> fields = Map.of();

  private List<String> requestedColumns = List.of();

  /**
   * Spark copies a call into the filters that it infers from {@code inline} and {@code explode},
   * and would otherwise decode each value three times.
   */
  private @Nullable Result lastResult;

  ValueDecoder(FromFormat.Call call) {
    this.call = call;
    this.options = call.options().common();
    this.reader = FormatProvider.instantiate(call.format()).reader(call.options().options());
    this.allocator = ArrowUtils.rootAllocator().newChildAllocator(call.name(), 0, Long.MAX_VALUE);
    this.rows = new RowCollector(call.name(), call.rowType(), allocator);
    this.report = new ValueReport(call.name(), options.mode());
  }

  @Override
  public ArrayData evaluate(Object argument) {
    byte[] value = (byte[]) argument;
    if (lastResult == null || !Arrays.equals(lastResult.value(), value)) {
      lastResult = null;
      lastResult = new Result(value.clone(), rows.collectRows(() -> decodeValue(value)));
    }
    return lastResult.rows();
  }

  @Override
  public void close() {
    try (allocator;
        reader;
        rows) {
      report.logDroppedCount();
    }
  }

  private void decodeValue(byte[] value) {
    if (value.length == 0) {
      return;
    }
    MemoryInput input = new MemoryInput(call.fileName(), ByteBuffer.wrap(value));
    report.beginValue(input);
    try {
      try (ReadTask task = openTask(input)) {
        addBatches(task, input);
      } catch (BadFileException e) {
        report.badFile(String.valueOf(e.getMessage()));
      } catch (MissingTableException e) {
        reportMissingTable(e.candidates());
      }
      addCorruptRows();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private ReadTask openTask(MemoryInput input) throws IOException {
    Schema schema = reader.schema(input);
    if (!schema.equals(matchedSchema)) {
      fields =
          SchemaMatcher.matchValueSchema(
              call.rowType(), SparkTypes.convertFileSchema(schema), options.corruptColumn());
      requestedColumns =
          Arrays.stream(call.rowType().fieldNames())
              .map(fields::get)
              .filter(Objects::nonNull)
              .map(StructField::name)
              .toList();
      matchedSchema = schema;
    }
    return reader.open(
        new ReadRequest(
            input,
            0,
            Long.MAX_VALUE,
            requestedColumns,
            Map.of(),
            options.batchSize(),
            allocator,
            report));
  }

  private void addBatches(ReadTask task, MemoryInput input) throws IOException {
    TaskContext context = TaskContext.get();
    try {
      for (VectorSchemaRoot batch; (batch = task.next()) != null; ) {
        if (batch.getRowCount() > 0) {
          rows.addBatch(batch, task.dictionaries(), fields);
        }
        addCorruptRows();
        if (context != null) {
          context.killTaskIfInterrupted();
        }
      }
    } catch (BadFileException e) {
      report.badRecord(0, input.length(), String.valueOf(e.getMessage()));
    }
  }

  private void addCorruptRows() throws IOException {
    for (String entry; (entry = report.processPending()) != null; ) {
      GenericInternalRow row = new GenericInternalRow(call.rowType().size());
      row.update(call.rowType().fieldIndex(options.corruptColumn()), UTF8String.fromString(entry));
      rows.addRow(row);
    }
  }

  /** As in a scan, a value without the selected table gives no rows. */
  private void reportMissingTable(List<String> candidates) {
    if (candidates.isEmpty()) {
      return;
    }
    String tables = String.join(", ", candidates);
    String table =
        call.options()
            .options()
            .find(TABLE)
            .orElseThrow(() ->
                new IllegalArgumentException(
                    "Set the option table of %s to select a table. A value has the tables: %s."
                        .formatted(call.name(), tables)));
    report.warn(
        "Option table is '%s', but a value has only the tables: %s.".formatted(table, tables));
  }
}
