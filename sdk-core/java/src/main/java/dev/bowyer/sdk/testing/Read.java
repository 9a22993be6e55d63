package dev.bowyer.sdk.testing;

import dev.bowyer.sdk.BadFileException;
import dev.bowyer.sdk.BowyerSource;
import dev.bowyer.sdk.Counter;
import dev.bowyer.sdk.Filter;
import dev.bowyer.sdk.FormatReader;
import dev.bowyer.sdk.MissingTableException;
import dev.bowyer.sdk.Option;
import dev.bowyer.sdk.Options;
import dev.bowyer.sdk.ReadRequest;
import dev.bowyer.sdk.ReadTask;
import dev.bowyer.sdk.SequentialFormat;
import dev.bowyer.sdk.SideFile;
import dev.bowyer.sdk.internal.io.MemoryInput;
import dev.bowyer.sdk.internal.sequential.SequentialReader;
import dev.bowyer.sdk.internal.sequential.TableOptions;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A read of one file in memory, without a Spark session. By default it selects every column, in one
 * range.
 *
 * <pre>{@code
 * Outcome outcome = new Read(bytes).option("gain", "8").splitCount(3).run(new AcmeSource());
 * assertThat(outcome.column("value")).containsExactly(8, 16, 24);
 * }</pre>
 */
public final class Read {
  private final Map<String, String> options = new HashMap<>();
  private final Map<String, SideFile> sideFiles = new HashMap<>();
  private final Map<String, Filter> filters = new HashMap<>();
  private MemoryInput file;
  private @Nullable List<String> columns;
  private int batchSize = 8192;
  private long limit = Long.MAX_VALUE;
  private long memoryLimit = Long.MAX_VALUE;
  private Supplier<LongStream> splitOffsets = () -> LongStream.of(0);
  private Consumer<VectorSchemaRoot> batchListener = batch -> {};

  /**
   * A corrupt byte range. A file with no record is one range that covers the whole file.
   *
   * @param offset the offset of its first byte
   * @param length its length in bytes
   * @param reason a description of the error
   * @param harmless whether it contained no rows
   */
  public record Damage(long offset, long length, String reason, boolean harmless) {}

  /**
   * The result of a read.
   *
   * @param rows the values as {@code ValueVector.getObject} returns them, so a timestamp is a
   *     number, an array is a list, a struct is a map, and a map is a list of structs with a {@code
   *     key} and a {@code value}. Text is a {@link String} at any depth.
   * @param damage the corrupt ranges, in file order
   * @param counts the counters, by name
   * @param warnings the warnings, in the order in which they were reported
   * @param schema the selected columns
   */
  public record Outcome(
      List<List<@Nullable Object>> rows,
      List<Damage> damage,
      Map<String, Long> counts,
      List<String> warnings,
      Schema schema) {
    /** Creates an outcome with an empty schema. */
    public Outcome(
        List<List<@Nullable Object>> rows,
        List<Damage> damage,
        Map<String, Long> counts,
        List<String> warnings) {
      this(rows, damage, counts, warnings, new Schema(List.of()));
    }

    /** Returns the names of the selected columns. */
    public List<String> columnNames() {
      return getNames(schema);
    }

    /** Returns the values of the selected column {@code name}. */
    public List<@Nullable Object> column(String name) {
      checkColumns(List.of(name), schema);
      int index = columnNames().indexOf(name);
      List<@Nullable Object> values = new ArrayList<>();
      rows.forEach(row -> values.add(row.get(index)));
      return values;
    }
  }

  /** Creates a read of a file with this {@code content}. */
  public Read(byte[] content) {
    this.file = new MemoryInput("sample", ByteBuffer.wrap(content));
  }

  /** Sets the file's path. */
  public Read path(String path) {
    file = new MemoryInput(path, file.content());
    return this;
  }

  /** Sets an option, for {@link #run(BowyerSource)} or {@link #run(SequentialFormat)}. */
  public Read option(String name, String value) {
    options.put(name, value);
    return this;
  }

  /**
   * Sets a side file option to a file with this {@code content}, for {@link #run(BowyerSource)}.
   */
  public Read sideFile(String name, byte[] content) {
    sideFiles.put(name, new SideFile(name, content));
    return option(name, name);
  }

  /** Selects only these columns. */
  public Read columns(String... names) {
    columns = List.of(names);
    return this;
  }

  /** Pushes a filter down to the reader. Unlike Spark, this does not filter the rows again. */
  public Read filter(String column, Filter filter) {
    filters.put(column, filter);
    return this;
  }

  /** Sets the number of rows in a batch. */
  public Read batchSize(int rowCount) {
    checkPositive("batch size", rowCount);
    batchSize = rowCount;
    return this;
  }

  /** Reads the file in ranges of {@code byteCount} bytes, as separate tasks would. */
  public Read splitSize(long byteCount) {
    checkPositive("split size", byteCount);
    splitOffsets = () -> LongStream.iterate(0, start -> start < file.length(), n -> n + byteCount);
    return this;
  }

  /** Reads the file in {@code count} ranges of equal size, or fewer if it has fewer bytes. */
  public Read splitCount(int count) {
    checkPositive("split count", count);
    splitOffsets = () -> LongStream.range(0, count).map(i -> file.length() * i / count).distinct();
    return this;
  }

  /** Stops after the batch in which rows and corrupt ranges together reach {@code count}. */
  public Read limit(long count) {
    checkPositive("limit", count);
    limit = count;
    return this;
  }

  /** Limits the Arrow memory that a task can allocate to {@code byteCount} bytes. */
  public Read memoryLimit(long byteCount) {
    checkPositive("memory limit", byteCount);
    memoryLimit = byteCount;
    return this;
  }

  /** Passes each batch to {@code listener}. A batch is valid only during the call. */
  public Read onBatch(Consumer<VectorSchemaRoot> listener) {
    batchListener = listener;
    return this;
  }

  /**
   * Reads the file with a new reader of {@code source}, and closes the reader.
   *
   * @throws BadFileException if the reader throws it
   * @throws MissingTableException if the file lacks the selected table
   * @throws IllegalArgumentException if an option is invalid, or the source does not declare it
   * @throws IllegalStateException if a task leaks Arrow memory, or increments a counter that the
   *     source does not list
   */
  public Outcome run(BowyerSource source) throws IOException {
    return merge(runSplits(source));
  }

  /**
   * Reads the file, and leaves {@code reader} open. Unlike {@link #run(BowyerSource)}, it accepts
   * any counter.
   *
   * @throws BadFileException if the reader throws it
   * @throws IllegalStateException if a task leaks Arrow memory, or an option is set
   */
  public Outcome run(FormatReader reader) throws IOException {
    if (!options.isEmpty()) {
      throw new IllegalStateException(
          "Cannot apply the options " + options + " to an existing reader. Pass a BowyerSource.");
    }
    return merge(readSplits(reader, null));
  }

  /**
   * Reads the file with {@code format}. Unlike {@link #run(BowyerSource)}, it accepts any counter,
   * and only the options {@code table} and {@code listTables}.
   *
   * @throws BadFileException if the parser fails before it declares the selected table
   * @throws MissingTableException if the file lacks the selected table
   */
  public Outcome run(SequentialFormat format) throws IOException {
    TableOptions tableOptions = new TableOptions(List.of());
    try (FormatReader reader =
        SequentialReader.create(
            format, tableOptions, createOptions(tableOptions.getDeclarations()))) {
      return merge(readSplits(reader, null));
    }
  }

  /** Like {@link #run(BowyerSource)}, but returns one outcome for each range. */
  public List<Outcome> runSplits(BowyerSource source) throws IOException {
    try (FormatReader reader = source.reader(createOptions(source.options()))) {
      return readSplits(reader, source.counters());
    }
  }

  /**
   * Converts {@code batch}, which has no dictionary columns, to the form of {@link Outcome#rows}.
   * Use it to compare an outcome with expected values from an Arrow file.
   */
  public static List<List<@Nullable Object>> toRows(VectorSchemaRoot batch) {
    return RowConverter.toRows(
        batch.getFieldVectors(), batch.getRowCount(), new MapDictionaryProvider());
  }

  private Options createOptions(List<Option<?>> declarations) {
    List<String> declared = declarations.stream().map(Option::name).toList();
    for (String name : options.keySet()) {
      if (declared.stream().noneMatch(name::equalsIgnoreCase)) {
        throw new IllegalArgumentException(
            "Invalid option name: " + name + ". Expected one of " + declared + ".");
      }
    }
    return new Options(options, sideFiles);
  }

  private List<Outcome> readSplits(FormatReader reader, @Nullable List<Counter> counters)
      throws IOException {
    if (file.length() == 0) {
      // The SDK opens no task for an empty file.
      return List.of(
          createOutcome(reader.schema().map(this::project).orElse(new Schema(List.of()))));
    }
    long[] starts = reader.splittable() ? splitOffsets.get().toArray() : new long[] {0};
    List<Outcome> outcomes = new ArrayList<>();
    long remaining = limit;
    for (int i = 0; i < starts.length && remaining > 0; i++) {
      long end = i + 1 < starts.length ? starts[i + 1] : Long.MAX_VALUE;
      Outcome outcome = readSplit(reader, counters, starts[i], end, remaining);
      outcomes.add(outcome);
      remaining -= countItems(outcome);
    }
    return List.copyOf(outcomes);
  }

  private Outcome readSplit(
      FormatReader reader, @Nullable List<Counter> counters, long start, long end, long maxItems)
      throws IOException {
    Outcome outcome = createOutcome(project(reader.schema(file)));
    List<String> names = outcome.columnNames();
    Map<String, Filter> accepted = new HashMap<>(filters);
    accepted.keySet().removeIf(column -> !reader.filters(column));
    CollectingReport report = new CollectingReport(outcome, file.length(), counters);
    try (BufferAllocator allocator = new RootAllocator(memoryLimit);
        ReadTask task =
            reader.open(
                new ReadRequest(file, start, end, names, accepted, batchSize, allocator, report))) {
      while (countItems(outcome) < maxItems) {
        report.markProcessed();
        VectorSchemaRoot batch = task.next();
        if (batch == null) {
          break;
        }
        batchListener.accept(batch);
        List<FieldVector> vectors = names.stream().map(batch::getVector).toList();
        outcome
            .rows()
            .addAll(RowConverter.toRows(vectors, batch.getRowCount(), task.dictionaries()));
      }
    }
    return outcome;
  }

  private Schema project(Schema schema) {
    checkColumns(filters.keySet(), schema);
    if (columns == null) {
      return schema;
    }
    checkColumns(columns, schema);
    return new Schema(columns.stream().map(schema::findField).toList());
  }

  private static Outcome createOutcome(Schema schema) {
    return new Outcome(
        new ArrayList<>(), new ArrayList<>(), new HashMap<>(), new ArrayList<>(), schema);
  }

  private static Outcome merge(List<Outcome> outcomes) {
    Outcome total = createOutcome(outcomes.get(0).schema());
    for (Outcome outcome : outcomes) {
      total.rows().addAll(outcome.rows());
      total.damage().addAll(outcome.damage());
      outcome.counts().forEach((name, count) -> total.counts().merge(name, count, Long::sum));
      total.warnings().addAll(outcome.warnings());
    }
    return total;
  }

  private static long countItems(Outcome outcome) {
    return (long) outcome.rows().size() + outcome.damage().size();
  }

  private static List<String> getNames(Schema schema) {
    return schema.getFields().stream().map(Field::getName).toList();
  }

  private static void checkColumns(Collection<String> names, Schema schema) {
    List<String> available = getNames(schema);
    for (String name : names) {
      if (!available.contains(name)) {
        throw new IllegalArgumentException(
            "Invalid column name: " + name + ". Expected one of " + available + ".");
      }
    }
  }

  private static void checkPositive(String parameter, long value) {
    if (value < 1) {
      throw new IllegalArgumentException(
          "Invalid " + parameter + ": " + value + ". Expected at least 1.");
    }
  }
}
