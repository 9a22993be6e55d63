package dev.bowyer.sdk.internal.jni;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import dev.bowyer.sdk.BadFileException;
import dev.bowyer.sdk.Counter;
import dev.bowyer.sdk.FormatReader;
import dev.bowyer.sdk.Input;
import dev.bowyer.sdk.MissingTableException;
import dev.bowyer.sdk.ReadRequest;
import dev.bowyer.sdk.ReadTask;
import dev.bowyer.sdk.internal.badrecords.BadRecordHandler;
import dev.bowyer.sdk.internal.jni.Messages.DecoderProperties;
import dev.bowyer.sdk.internal.jni.Messages.FileDescription;
import dev.bowyer.sdk.internal.jni.Messages.FilterDescription;
import dev.bowyer.sdk.internal.jni.Messages.ScanDescription;
import dev.bowyer.sdk.internal.sequential.AllTablesReader;
import java.io.IOException;
import java.util.HashMap;
import java.util.InputMismatchException;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;
import java.util.function.LongPredicate;
import java.util.zip.DataFormatException;
import org.apache.arrow.c.ArrowSchema;
import org.apache.arrow.c.CDataDictionaryProvider;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A Rust {@code Format}. Its methods are synchronized, so that {@link #close} cannot free a handle
 * that another thread is using.
 */
final class NativeReader extends FormatReader implements AllTablesReader {
  private final Bridge bridge;
  private final NativeLog log;
  private final List<Counter> counters;
  private long handle;
  private boolean fixedSchemaImported;
  private Optional<Schema> fixedSchema = Optional.empty();

  /** The file whose schema was last requested, until a scan consumes it. */
  private @Nullable OpenFile pendingFile;

  /** The vectors of the last closed task. Creating them costs more than decoding a small file. */
  private @Nullable NativeBatch reusableBatch;

  /** A file handle, and the schema against which Rust checks the batches of its scan. */
  private record OpenFile(Input input, long handle, Schema schema) {}

  NativeReader(Bridge bridge, NativeLog log, long handle, List<Counter> counters) {
    this.bridge = bridge;
    this.log = log;
    this.handle = handle;
    this.counters = counters;
  }

  @Override
  public synchronized Optional<Schema> schema() {
    if (!fixedSchemaImported) {
      fixedSchema = importSchema(address -> bridge.exportSchema(getHandle(), address));
      fixedSchemaImported = true;
    }
    return fixedSchema;
  }

  @Override
  public synchronized Schema schema(Input file) throws IOException {
    Optional<Schema> schema = schema();
    return schema.isPresent() ? schema.get() : openFile(file).schema();
  }

  @Override
  public synchronized boolean filters(String column) {
    return bridge.acceptsFilter(getHandle(), Messages.encode(column));
  }

  @Override
  public boolean splittable() {
    return getProperties().splittable();
  }

  @Override
  public boolean findsCorruptionPerColumn() {
    return getProperties().findsCorruptionPerColumn();
  }

  @Override
  public OptionalDouble bytesPerRow() {
    Double bytesPerRow = getProperties().bytesPerRow();
    return bytesPerRow == null ? OptionalDouble.empty() : OptionalDouble.of(bytesPerRow);
  }

  @Override
  public synchronized ReadTask open(ReadRequest request) throws IOException {
    OpenFile file = openFile(request.input());
    List<Field> fields = request.columns().stream().map(file.schema()::findField).toList();
    NativeBatch batch =
        reusableBatch != null && reusableBatch.matches(fields, request.allocator())
            ? reusableBatch
            : new NativeBatch(fields, request.allocator());
    byte[] description = Messages.encode(describeScan(request));
    pendingFile = null;
    try {
      long scan = bridge.openScan(getHandle(), file.handle(), description);
      reusableBatch = null;
      return new NativeTask(
          bridge,
          log,
          scan,
          counters,
          request.report(),
          batch,
          ignored -> batch,
          this::recycleBatch);
    } catch (DataFormatException e) {
      throw new BadFileException(String.valueOf(e.getMessage()));
    }
  }

  @Override
  public boolean hasTables() {
    return getProperties().hasTables();
  }

  @Override
  public synchronized ReadTask openAllTables(ReadRequest request) {
    BufferAllocator allocator = request.allocator();
    NativeBatch emptyBatch = new NativeBatch(List.of(), allocator);
    Map<String, NativeBatch> batches = new HashMap<>();
    LongFunction<NativeBatch> batchProvider =
        scan -> {
          byte[] name = bridge.getTableName(scan);
          return name == null
              ? emptyBatch
              : batches.computeIfAbsent(
                  Messages.decode(name, String.class),
                  table -> createTableBatch(scan, table, allocator));
        };
    long scan =
        bridge.openTables(
            getHandle(),
            request.input(),
            describeFile(request.input()),
            request.batchSize(),
            getMaxPendingCount(request));
    return new NativeTask(
        bridge, log, scan, counters, request.report(), emptyBatch, batchProvider, ignored -> {});
  }

  @Override
  public synchronized void close() {
    if (handle == 0) {
      return;
    }
    long decoder = handle;
    handle = 0;
    try {
      closePendingFile();
    } finally {
      bridge.closeDecoder(decoder);
      log.forwardRecords();
    }
  }

  private long getHandle() {
    if (handle == 0) {
      throw new IllegalStateException("Cannot use a reader after it is closed.");
    }
    return handle;
  }

  private synchronized DecoderProperties getProperties() {
    return Messages.decode(bridge.getProperties(getHandle()), DecoderProperties.class);
  }

  private synchronized void recycleBatch(NativeBatch batch) {
    reusableBatch = batch;
  }

  @SuppressWarnings("ReferenceEquality") // The handle refers to one Input object.
  private OpenFile openFile(Input input) throws IOException {
    if (pendingFile != null && pendingFile.input() == input) {
      return pendingFile;
    }
    closePendingFile();
    long file;
    try {
      file = bridge.openFile(getHandle(), input, describeFile(input));
    } catch (DataFormatException e) {
      throw new BadFileException(String.valueOf(e.getMessage()));
    } catch (InputMismatchException e) {
      throw BadFileException.forMissingSelection(String.valueOf(e.getMessage()));
    } catch (NoSuchElementException e) {
      byte[] candidates = String.valueOf(e.getMessage()).getBytes(UTF_8);
      throw new MissingTableException(List.of(Messages.decode(candidates, String[].class)));
    } finally {
      log.forwardRecords();
    }
    try {
      pendingFile = new OpenFile(input, file, schema().orElseGet(() -> importFileSchema(file)));
      return pendingFile;
    } catch (RuntimeException e) {
      bridge.closeFile(file);
      throw e;
    }
  }

  private void closePendingFile() {
    OpenFile file = pendingFile;
    pendingFile = null;
    if (file != null) {
      bridge.closeFile(file.handle());
    }
  }

  private Schema importFileSchema(long file) {
    return importRequiredSchema(address -> bridge.exportFileSchema(file, address));
  }

  private NativeBatch createTableBatch(long scan, String table, BufferAllocator allocator) {
    List<Field> fields =
        importRequiredSchema(address -> bridge.exportBatchSchema(scan, address)).getFields();
    return new NativeBatch(fields, AllTablesReader.createTableSchema(table, fields), allocator);
  }

  private static Schema importRequiredSchema(LongConsumer export) {
    return importSchema(
            address -> {
              export.accept(address);
              return true;
            })
        .orElseThrow();
  }

  /** {@code export} returns whether it has written an {@code ArrowSchema} at the address. */
  private static Optional<Schema> importSchema(LongPredicate export) {
    try (BufferAllocator allocator = new RootAllocator();
        ArrowSchema target = ArrowSchema.allocateNew(allocator);
        CDataDictionaryProvider dictionaries = new CDataDictionaryProvider()) {
      return export.test(target.memoryAddress())
          ? Optional.of(Data.importSchema(allocator, target, dictionaries))
          : Optional.empty();
    }
  }

  private static ScanDescription describeScan(ReadRequest request) {
    Map<String, FilterDescription> filters =
        request.filters().entrySet().stream()
            .collect(toMap(Map.Entry::getKey, entry -> FilterDescription.of(entry.getValue())));
    return new ScanDescription(
        request.start(),
        request.end(),
        request.columns(),
        filters,
        request.batchSize(),
        getMaxPendingCount(request));
  }

  private static byte[] describeFile(Input input) {
    return Messages.encode(new FileDescription(input.path(), input.name()));
  }

  private static int getMaxPendingCount(ReadRequest request) {
    return request.report() instanceof BadRecordHandler handler ? handler.maxPendingCount() : 1;
  }
}
