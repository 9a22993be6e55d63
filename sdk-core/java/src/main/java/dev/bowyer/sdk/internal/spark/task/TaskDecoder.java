package dev.bowyer.sdk.internal.spark.task;

import static java.util.Objects.requireNonNull;

import dev.bowyer.sdk.Counter;
import dev.bowyer.sdk.Filter;
import dev.bowyer.sdk.FormatReader;
import dev.bowyer.sdk.MissingTableException;
import dev.bowyer.sdk.ReadRequest;
import dev.bowyer.sdk.ReadTask;
import dev.bowyer.sdk.Report;
import dev.bowyer.sdk.internal.badrecords.CommonCounters;
import dev.bowyer.sdk.internal.badrecords.ScanExecution;
import dev.bowyer.sdk.internal.badrecords.TaskOutputFiles;
import dev.bowyer.sdk.internal.badrecords.TaskResources;
import dev.bowyer.sdk.internal.io.FileOpener;
import dev.bowyer.sdk.internal.io.FileSplit;
import dev.bowyer.sdk.internal.io.HadoopInput;
import dev.bowyer.sdk.internal.options.ParseMode;
import dev.bowyer.sdk.internal.read.FormatProvider;
import dev.bowyer.sdk.internal.read.SplitReader;
import dev.bowyer.sdk.internal.sequential.AllTablesReader;
import dev.bowyer.sdk.internal.spark.plan.ReadPlan;
import dev.bowyer.sdk.internal.spark.schema.SchemaMatcher;
import dev.bowyer.sdk.internal.spark.vector.SparkTypes;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.ArrowUtils;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/**
 * Decodes the splits of one Spark task, one after another. It owns the task's off-heap memory. It
 * is not thread-safe: {@link TaskReader} guards it.
 */
final class TaskDecoder {
  private final ReadPlan plan;
  private final FormatProvider format;
  private final TaskResources resources;
  private final FormatReader reader;
  private final BufferAllocator allocator;
  private final BatchAssembler assembler;
  private final @Nullable AllTablesAssembler allTables;
  private final long[] closedSplitCounts;
  private @Nullable SplitReader currentSplit;
  private @Nullable PartitionedFile currentFile;

  /** The field of {@link #matchedSchema} for each data column that it has. */
  private Map<String, StructField> fileFields = Map.of();

  private @Nullable Schema matchedSchema;

  TaskDecoder(ReadPlan plan, TaskContext context) {
    this.plan = plan;
    this.format = FormatProvider.instantiate(plan.format());
    FileOpener fileOpener =
        new FileOpener(plan.hadoopConf().value().value(), context::killTaskIfInterrupted);
    ScanExecution execution = resolveExecution(plan.execution(), context);
    List<Counter> counters = CommonCounters.appendTo(format.counters());
    TaskOutputFiles outputFiles = new TaskOutputFiles(plan.options(), execution, fileOpener);
    this.resources =
        new TaskResources(plan.options().common(), execution, counters, fileOpener, outputFiles);
    this.closedSplitCounts = new long[counters.size()];
    this.reader = format.reader(plan.options().options());
    this.allocator =
        ArrowUtils.rootAllocator().newChildAllocator(format.shortName(), 0, Long.MAX_VALUE);
    this.assembler = new BatchAssembler(plan.schema(), plan.options().common(), allocator);
    this.allTables = plan.allTables() == null ? null : new AllTablesAssembler(plan, allocator);
  }

  void openSplit(PartitionedFile file) throws IOException {
    closeSplit();
    FileSplit split =
        new FileSplit(
            file.toPath(), file.start(), file.length(), file.fileSize(), file.modificationTime());
    assembler.beginFile(file);
    currentFile = file;
    currentSplit =
        new SplitReader(resources, split, (input, report) -> openTask(split, input, report));
  }

  boolean hasOpenSplit() {
    return currentSplit != null;
  }

  /** Returns the split's next batch, or null after the last. */
  @Nullable ColumnarBatch readBatch() throws IOException {
    if (allTables != null) {
      return allTables.readBatch(
          requireNonNull(currentSplit), requireNonNull(currentFile), createEmptyBatch());
    }
    SplitReader.Element element = requireNonNull(currentSplit).next();
    if (element instanceof SplitReader.Batch batch) {
      return assembler.assembleBatch(batch, fileFields);
    }
    return element instanceof SplitReader.CorruptRow row
        ? assembler.assembleCorruptRow(row.entry())
        : null;
  }

  ColumnarBatch createEmptyBatch() {
    return assembler.createEmptyBatch();
  }

  void closeSplit() throws IOException {
    if (currentSplit != null) {
      try {
        currentSplit.close();
      } finally {
        Arrays.setAll(closedSplitCounts, this::getCount);
        currentSplit = null;
      }
    }
  }

  List<Counter> counters() {
    return resources.counters();
  }

  long getCount(int index) {
    // A deferred release may close the split concurrently.
    SplitReader split = currentSplit;
    return closedSplitCounts[index] + (split == null ? 0 : split.getCount(index));
  }

  List<ColumnVector> detachViews() {
    return assembler.detachViews();
  }

  /** Frees the off-heap memory, which invalidates the last batch. */
  void releaseMemory() throws IOException {
    try (allocator;
        reader;
        assembler;
        allTables) {
      closeSplit();
    }
  }

  /** Commits or deletes the task's bad-record and metrics files. */
  void finishOutputFiles(boolean succeeded) throws IOException {
    if (currentSplit != null) {
      currentSplit.finishReport();
    }
    resources.outputFiles().finishTask(succeeded);
  }

  private ReadTask openTask(FileSplit split, HadoopInput input, Report report) throws IOException {
    if (allTables != null) {
      FormatProvider.rejectArchive(format, input);
      return ((AllTablesReader) reader)
          .openAllTables(createRequest(split, input, List.of(), Map.of(), report));
    }
    Schema schema;
    try {
      schema = FormatProvider.readSchema(format, reader, input);
    } catch (MissingTableException e) {
      return new EmptyTask();
    }
    if (!schema.equals(matchedSchema)) {
      StructType fileSchema = SparkTypes.convertFileSchema(schema);
      resources
          .options()
          .validateFilePathColumn(fileSchema.fieldNames(), "a column of " + input.path());
      fileFields =
          SchemaMatcher.matchFileSchema(
              plan.schema().data(),
              fileSchema,
              resources.options().corruptColumn(),
              reader.invariantMetadataKeys());
      matchedSchema = schema;
    }
    List<String> columns =
        Arrays.stream(getRequestedSchema().fieldNames())
            .map(fileFields::get)
            .filter(Objects::nonNull)
            .map(StructField::name)
            .toList();
    Map<String, Filter> filters = new HashMap<>();
    plan.filters()
        .forEach((column, filter) -> {
          StructField field = fileFields.get(column);
          // A boolean fits an integer column, but a decoder has no filter for it.
          if (field != null
              && !(field.dataType() instanceof BooleanType)
              && reader.filters(field.name())) {
            filters.put(field.name(), filter);
          }
        });
    return reader.open(createRequest(split, input, columns, filters, report));
  }

  private ReadRequest createRequest(
      FileSplit split,
      HadoopInput input,
      List<String> columns,
      Map<String, Filter> filters,
      Report report) {
    int batchSize = (int) Math.max(1, Math.min(resources.options().batchSize(), plan.limit()));
    return new ReadRequest(
        input, split.start(), split.end(), columns, filters, batchSize, allocator, report);
  }

  /** Column pruning must not change which rows are corrupt. */
  private StructType getRequestedSchema() {
    ParseMode mode = resources.options().mode();
    boolean decodeAllColumns =
        mode == ParseMode.PERMISSIVE
            || (mode == ParseMode.DROPMALFORMED && reader.findsCorruptionPerColumn());
    return decodeAllColumns ? plan.schema().data() : plan.schema().output();
  }

  private static ScanExecution resolveExecution(ScanExecution planned, TaskContext context) {
    String queryId = context.getLocalProperty("sql.streaming.queryId");
    String batchId = context.getLocalProperty("streaming.sql.batchId");
    return queryId == null || batchId == null
        ? planned
        : planned.toMicroBatch(queryId, Long.parseLong(batchId));
  }

  private static final class EmptyTask extends ReadTask {
    @Override
    public @Nullable VectorSchemaRoot next() {
      return null;
    }

    @Override
    public void close() {}
  }
}
