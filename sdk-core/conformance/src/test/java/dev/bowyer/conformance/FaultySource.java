package dev.bowyer.conformance;

import dev.bowyer.sdk.BowyerSource;
import dev.bowyer.sdk.Filter;
import dev.bowyer.sdk.FormatReader;
import dev.bowyer.sdk.Input;
import dev.bowyer.sdk.Option;
import dev.bowyer.sdk.Options;
import dev.bowyer.sdk.ReadRequest;
import dev.bowyer.sdk.ReadTask;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.util.ArrowUtils;

/** Reads records of an int and its complement, and injects the fault that its option names. */
public final class FaultySource extends BowyerSource {
  static final int RECORD_LENGTH = 8;
  static final List<ArrowBuf> LEAKED = new CopyOnWriteArrayList<>();

  /** The offset of a record that none of the copies that Spark reads has corrupted. */
  private static final int RARE_OFFSET = 150 * RECORD_LENGTH;

  private static final AtomicLong NATIVE_BYTES = new AtomicLong();
  private static final Option<Fault> FAULT = Option.of("fault", "", "a fault", Fault::valueOf);
  private static final ArrowType INT = new ArrowType.Int(32, true);
  private static final Schema SCHEMA =
      new Schema(List.of(Field.nullable("id", INT), Field.nullable("doubled", INT)));

  @Override
  public String shortName() {
    return "faulty";
  }

  @Override
  public List<Option<?>> options() {
    return List.of(FAULT);
  }

  @Override
  public long nativeBytes() {
    return NATIVE_BYTES.get();
  }

  @Override
  public FormatReader reader(Options options) {
    return new FormatReader() {
      private int files;

      @Override
      public Optional<Schema> schema() {
        return Optional.of(SCHEMA)
            .filter(s -> options.get(FAULT) != Fault.SECOND_SAMPLE_LACKS_COLUMN);
      }

      @Override
      public Schema schema(Input file) {
        boolean lacksColumn = schema().isEmpty() && file.path().contains("sample-1");
        return lacksColumn ? new Schema(SCHEMA.getFields().subList(0, 1)) : SCHEMA;
      }

      @Override
      public boolean filters(String column) {
        return column.equals("id");
      }

      @Override
      public ReadTask open(ReadRequest request) {
        return new Task(request, options.get(FAULT), files++);
      }
    };
  }

  private static final class Task extends ReadTask {
    private final ReadRequest request;
    private final Fault fault;
    private final int earlierFiles;
    private final VectorSchemaRoot batch;
    private long offset;
    private boolean done;

    Task(ReadRequest request, Fault fault, int earlierFiles) {
      this.request = request;
      this.fault = fault;
      this.earlierFiles = earlierFiles;
      this.batch = VectorSchemaRoot.create(SCHEMA, request.allocator());
      int roundUp = fault == Fault.REREADS_RECORD_AT_SPLIT ? 0 : RECORD_LENGTH - 1;
      this.offset = (request.start() + roundUp) / RECORD_LENGTH * RECORD_LENGTH;
      if (fault == Fault.SKIPS_FIRST_RECORD_IN_SMALL_BATCHES && request.batchSize() == 1) {
        offset += RECORD_LENGTH;
      }
    }

    @Override
    public VectorSchemaRoot next() throws IOException {
      if (done) {
        return null;
      }
      int rows = 0;
      int batchSize = fault == Fault.IGNORES_BATCH_SIZE ? 64 : request.batchSize();
      while (!done && rows < batchSize && !request.report().wantsBatch()) {
        ByteBuffer record = ByteBuffer.allocate(RECORD_LENGTH);
        int length = offset < request.end() ? request.input().read(offset, record) : 0;
        if (length < RECORD_LENGTH) {
          done = true;
          handleTruncation(length);
        } else if (record.getInt(0) != ~record.getInt(4)) {
          handleFlippedBit();
        } else if (allows(record.getInt(0))) {
          add(rows++, record.getInt(0));
        }
        offset += RECORD_LENGTH;
      }
      offset += fault == Fault.SKIPS_RECORD_AFTER_BATCH ? RECORD_LENGTH : 0;
      boolean drops = fault == Fault.DROPS_BATCH_WHEN_ASKED_FOR_IT && request.report().wantsBatch();
      boolean doubles =
          fault == Fault.COUNTS_ROWS_WITHOUT_COLUMNS_TWICE && request.columns().isEmpty();
      batch.setRowCount(drops ? 0 : doubles ? 2 * rows : rows);
      return batch;
    }

    @Override
    public void close() {
      if (fault != Fault.LEAKS_VECTORS) {
        batch.close();
      }
      if (fault == Fault.LEAKS_ARROW_AFTER_LIMIT && !done) {
        LEAKED.add(ArrowUtils.rootAllocator().buffer(64));
      } else if (fault == Fault.LEAKS_NATIVE_MEMORY) {
        NATIVE_BYTES.incrementAndGet();
      }
    }

    private boolean allows(int id) {
      return !(request.filters().get("id") instanceof Filter.Integers filter)
          || (filter.allows(id) && (fault != Fault.EXCLUDES_END_OF_RANGE || filter.allows(id + 1)));
    }

    private void add(int row, int id) {
      boolean wrong =
          switch (fault) {
            case NEEDS_ID_FOR_DOUBLED -> !request.columns().contains("id");
            case KEEPS_STATE_BETWEEN_FILES -> earlierFiles > 0;
            case DIFFERS_IN_V1 -> isCalledFrom("FileScanRDD");
            case DIFFERS_IN_FUNCTION -> isCalledFrom("FunctionCall");
            case DIFFERS_IN_STREAM ->
                TaskContext.get().getLocalProperty("sql.streaming.queryId") != null;
            default -> false;
          };
      ((IntVector) batch.getVector("id")).setSafe(row, id);
      ((IntVector) batch.getVector("doubled")).setSafe(row, wrong ? 0 : id * 2);
    }

    private void handleTruncation(int length) {
      if (length == 0 || fault == Fault.HIDES_TRUNCATION) {
        return;
      } else if (fault == Fault.THROWS_ON_TRUNCATION) {
        throw new IndexOutOfBoundsException(length);
      }
      request
          .report()
          .badRecord(
              offset, fault == Fault.REPORTS_CLAIMED_LENGTH ? RECORD_LENGTH : length, "truncated");
    }

    private void handleFlippedBit() {
      if (offset == RARE_OFFSET && fault == Fault.THROWS_ON_RARE_FLIP) {
        throw new ArithmeticException();
      }
      while (offset == RARE_OFFSET && fault == Fault.HANGS_ON_RARE_FLIP) {
        LockSupport.park();
      }
      switch (fault) {
        case ALLOCATES_HEAP_ON_FLIP -> request.report().warn(new String(new char[1 << 30]));
        case ALLOCATES_NATIVE_MEMORY_ON_FLIP -> NATIVE_BYTES.addAndGet(1 << 30);
        case ABORTS_ON_FLIP -> Runtime.getRuntime().halt(134);
        case THROWS_ON_FLIP -> throw new NegativeArraySizeException();
        case HANGS_ON_FLIP -> {
          while (!TaskContext.get().isInterrupted()) {
            Thread.onSpinWait();
          }
        }
        case HIDES_FLIP -> {}
        default -> {
          request.report().badRecord(offset, RECORD_LENGTH, "flipped");
          done = fault == Fault.ABANDONS_RANGE_AT_BAD_RECORD;
        }
      }
    }

    private static boolean isCalledFrom(String name) {
      return StackWalker.getInstance()
          .walk(frames -> frames.anyMatch(frame -> frame.getClassName().contains(name)));
    }
  }
}
