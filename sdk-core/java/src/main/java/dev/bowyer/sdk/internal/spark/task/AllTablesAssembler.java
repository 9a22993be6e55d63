package dev.bowyer.sdk.internal.spark.task;

import static java.util.Objects.requireNonNull;

import dev.bowyer.sdk.ColumnType;
import dev.bowyer.sdk.internal.columns.ColumnTypes;
import dev.bowyer.sdk.internal.options.CommonOptions;
import dev.bowyer.sdk.internal.options.ParseMode;
import dev.bowyer.sdk.internal.read.SplitReader;
import dev.bowyer.sdk.internal.sequential.AllTablesReader;
import dev.bowyer.sdk.internal.spark.plan.AllTablesPlan;
import dev.bowyer.sdk.internal.spark.plan.ColumnValidator;
import dev.bowyer.sdk.internal.spark.plan.ReadPlan;
import dev.bowyer.sdk.internal.spark.plan.ScanSchema;
import dev.bowyer.sdk.internal.spark.schema.SchemaMatcher;
import dev.bowyer.sdk.internal.spark.vector.SparkTypes;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkException;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Assembles the batches that {@link AllTablesPlan} describes. */
final class AllTablesAssembler implements AutoCloseable {
  /**
   * One schema of one table.
   *
   * @param header the values of {@link AllTablesPlan#HEADER}, except for the path
   */
  private record Layout(
      ScanSchema schema, Map<String, StructField> fileFields, List<UTF8String> header) {}

  private final AllTablesPlan allTables;
  private final ScanSchema scanSchema;
  private final CommonOptions options;
  private final BufferAllocator allocator;

  /** The {@code filePathColumn} and the partition columns. */
  private final StructType fileColumns;

  /** A corrupt record belongs to no table, so {@code PERMISSIVE} rows form a table of their own. */
  private final Schema corruptTable;

  /** The keys have the table's name in their metadata. A skipped table has no layout. */
  private final Map<Schema, Optional<Layout>> layouts = new HashMap<>();

  /** It lasts for one batch, so that copies and string pools do not accumulate for each table. */
  private @Nullable BatchAssembler tableAssembler;

  AllTablesAssembler(ReadPlan plan, BufferAllocator allocator) {
    this.allTables = requireNonNull(plan.allTables());
    this.scanSchema = plan.schema();
    this.options = plan.options().common();
    this.allocator = allocator;
    this.fileColumns =
        new StructType(
            Stream.of(scanSchema.output().fields())
                .filter(column -> scanSchema.data().getFieldIndex(column.name()).isEmpty())
                .toArray(StructField[]::new));
    this.corruptTable =
        ColumnTypes.toArrowSchema(
            List.of(ColumnType.Scalar.STRING.toField(options.corruptColumn())));
  }

  /**
   * Returns the next batch of {@code split}, or null after the last.
   *
   * @param constants an empty batch with the scan's own columns for {@code file}
   */
  @Nullable ColumnarBatch readBatch(
      SplitReader split, PartitionedFile file, ColumnarBatch constants) throws IOException {
    for (SplitReader.Element element; (element = split.next()) != null; ) {
      Schema schema =
          element instanceof SplitReader.Batch batch ? batch.root().getSchema() : corruptTable;
      Optional<Layout> layout = layouts.computeIfAbsent(schema, key -> createLayout(key, file));
      if (layout.isPresent()) {
        return prependHeader(
            assembleRows(element, layout.get(), file), layout.get(), file, constants);
      }
    }
    return null;
  }

  @Override
  public void close() {
    if (tableAssembler != null) {
      tableAssembler.close();
    }
  }

  private ColumnarBatch assembleRows(
      SplitReader.Element element, Layout layout, PartitionedFile file) {
    close();
    tableAssembler = new BatchAssembler(layout.schema(), options, allocator);
    tableAssembler.beginFile(file);
    if (element instanceof SplitReader.Batch batch) {
      return batch.root().getRowCount() == 0
          ? tableAssembler.createEmptyBatch()
          : tableAssembler.assembleBatch(batch, layout.fileFields());
    }
    return tableAssembler.assembleCorruptRow(((SplitReader.CorruptRow) element).entry());
  }

  private ColumnarBatch prependHeader(
      ColumnarBatch rows, Layout layout, PartitionedFile file, ColumnarBatch constants) {
    UTF8String path = UTF8String.fromString(file.toPath().toString());
    List<UTF8String> header = Stream.concat(layout.header().stream(), Stream.of(path)).toList();
    Stream<ColumnVector> scanColumns =
        IntStream.range(0, constants.numCols())
            .mapToObj(i ->
                AllTablesPlan.HEADER
                    .getFieldIndex(scanSchema.output().apply(i).name())
                    .fold(
                        () -> constants.column(i),
                        index -> BatchAssembler.createStringConstant(header.get((Integer) index))));
    Stream<ColumnVector> tableColumns = IntStream.range(0, rows.numCols()).mapToObj(rows::column);
    return new ColumnarBatch(
        Stream.concat(scanColumns, tableColumns).toArray(ColumnVector[]::new), rows.numRows());
  }

  private Optional<Layout> createLayout(Schema schema, PartitionedFile file) {
    String name = schema.getCustomMetadata().get(AllTablesReader.TABLE_NAME_KEY);
    String table = name == null ? options.corruptColumn() : name;
    StructType fileSchema = SparkTypes.convertFileSchema(schema);
    StructType data = allTables.selectColumns(table, fileSchema);
    if (data == null) {
      return Optional.empty();
    }
    StructType output = ScanSchema.concat(data, fileColumns);
    return Optional.of(
        new Layout(
            new ScanSchema(data, scanSchema.partitions(), output),
            name == null ? Map.of() : matchColumns(table, data, fileSchema, file),
            Stream.of(table, schema.toJson(), output.json()).map(UTF8String::fromString).toList()));
  }

  /** The driver has not seen the table, so its names are validated here. */
  private Map<String, StructField> matchColumns(
      String table, StructType data, StructType fileSchema, PartitionedFile file) {
    String description = "table " + table + " of " + file.toPath();
    try {
      if (options.mode() == ParseMode.PERMISSIVE && table.equals(options.corruptColumn())) {
        throw new IllegalArgumentException(
            "Option columnNameOfCorruptRecord is '%s', which is the %s. Choose another name."
                .formatted(table, description));
      }
      options.validateFilePathColumn(data.fieldNames(), "a column of " + description);
      ColumnValidator.validatePartitionNames(
          data, scanSchema.partitions(), false, () -> "in " + description);
      return SchemaMatcher.matchFileSchema(data, fileSchema, options.corruptColumn(), Set.of());
    } catch (IllegalArgumentException e) {
      // ignoreCorruptFiles would suppress an unchecked exception, and lose the rest of the file.
      throw ExceptionUtils.asRuntimeException(new SparkException(e.getMessage()));
    }
  }
}
