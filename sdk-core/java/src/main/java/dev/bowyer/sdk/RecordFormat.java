package dev.bowyer.sdk;

import dev.bowyer.sdk.ColumnType.Scalar;
import dev.bowyer.sdk.internal.columns.BatchBuilder;
import dev.bowyer.sdk.internal.columns.ColumnBuffer;
import dev.bowyer.sdk.internal.columns.ColumnTypes;
import dev.bowyer.sdk.internal.columns.FixedWidthBuffer;
import dev.bowyer.sdk.internal.columns.ValueCursor;
import dev.bowyer.sdk.internal.records.FixedRecords;
import dev.bowyer.sdk.internal.records.FramedRecords;
import dev.bowyer.sdk.internal.records.Framing;
import dev.bowyer.sdk.internal.records.RecordIterator;
import dev.bowyer.sdk.internal.records.RecordTask;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A reader of files that are a stream of records that decode independently. The SDK provides
 * splitting, resynchronization, batching, column pruning and filters.
 *
 * <p>A subclass declares its columns as fields, in order, and frames and decodes one record:
 *
 * <pre>{@code
 * final class Messages extends RecordFormat {
 *   private final Column.OfString text = stringColumn("text", "The text that the device sent.");
 *
 *   Messages() {
 *     super(257);
 *   }
 *
 *   protected Frame frame(ByteBuffer bytes) {
 *     if (bytes.get(0) != (byte) 0xA5) {
 *       return Frame.invalid("no sync marker");
 *     }
 *     return bytes.limit() < 2 ? Frame.needMore() : Frame.record(2 + (bytes.get(1) & 0xFF));
 *   }
 *
 *   protected void decode(ByteBuffer record, long offset) {
 *     text.set(record, 2, record.limit() - 2);
 *     endRow();
 *   }
 * }
 * }</pre>
 *
 * <p>Each buffer that is passed to a subclass starts at index 0, is big-endian, and is valid only
 * during the call. A subclass may change its position and byte order, but not its content.
 */
public abstract class RecordFormat extends FormatReader {
  private static final int MAX_HEAD_LENGTH = 64 << 10;

  private final int maxRecordLength;
  private final BatchBuilder builder = new BatchBuilder();
  private final ValueCursor cursor = new ValueCursor();
  private @Nullable Report report;

  /** How a task finds the first record in its range of a file. */
  public sealed interface Splitting {
    /**
     * By calling {@link #frame} at each byte. The same search resynchronizes after corrupt data.
     */
    record Markers() implements Splitting {}

    /**
     * From the offset. Of the results of {@link #frame}, only invalid and skip have an effect.
     *
     * @param length the length of every record, from 1 to the maximum record length; any other
     *     value makes a bad file
     */
    record Fixed(int length) implements Splitting {}

    /** Files are not split. One task reads each file, and a corrupt range extends to its end. */
    record None() implements Splitting {}
  }

  /**
   * Creates the reader.
   *
   * @param maxRecordLength from 1 byte to 64 MiB. A longer record is a bad record. A task buffers a
   *     small multiple of this length.
   */
  protected RecordFormat(int maxRecordLength) {
    if (maxRecordLength < 1 || maxRecordLength > 64 << 20) {
      throw new IllegalArgumentException(
          "Invalid maxRecordLength: " + maxRecordLength + ". Expected 1 byte to 64 MiB.");
    }
    this.maxRecordLength = maxRecordLength;
  }

  /**
   * Parses the header of a file and returns its length. It is called before the records of each
   * file, so fields can store the header's values.
   *
   * @param head up to the first 64 KiB, and never empty
   * @throws BadFileException if the file is not of this format
   */
  protected int readHeader(ByteBuffer head) {
    return 0;
  }

  /**
   * Returns how files are split. The default is {@link Splitting.Markers}. It is called before any
   * header is read and again after each header, so the result can depend on the file.
   */
  protected Splitting splitting() {
    return new Splitting.Markers();
  }

  /**
   * Frames the record at the start of {@code bytes}, which is never empty. It must be a pure
   * function. It is called at every byte of corrupt data, so it should return {@link Frame#invalid}
   * early.
   */
  protected abstract Frame frame(ByteBuffer bytes);

  /**
   * Returns whether the payload of the {@linkplain Frame#skip skipped} record at the start of
   * {@code bytes} can contain records. The default is true.
   *
   * <p>It is called if that record extends past the end of the file. If it returns true, the rest
   * of the file is the record's payload. If it returns false, consecutive records that end exactly
   * at the end of the file are decoded, and the skipped record is a bad record.
   */
  protected boolean mayEnclose(ByteBuffer bytes) {
    return true;
  }

  /**
   * Decodes a record into any number of rows: for each, set its columns and call {@link #endRow}.
   *
   * @param record all bytes of the record
   * @param offset the file offset of its first byte
   * @throws BadRecordException to make it a bad record and discard its rows. A {@link
   *     BadFileException} has the same effect, because other tasks still read the other records
   */
  protected abstract void decode(ByteBuffer record, long offset);

  /** Ends the current row, and adds it if it matches the query's filters. */
  protected final void endRow() {
    cursor.checkComplete();
    builder.endRow();
  }

  /** Adds {@code amount} to one of the source's {@linkplain BowyerSource#counters() counters}. */
  protected final void count(Counter counter, long amount) {
    Objects.requireNonNull(report, "Cannot count before a file is opened.").count(counter, amount);
  }

  /** Declares a {@code boolean} column. */
  protected final Column.OfBoolean booleanColumn(String name, String comment) {
    return new Column.OfBoolean(declareFixedWidth(name, comment, Scalar.BOOLEAN));
  }

  /** Declares a {@code tinyint} column. */
  protected final Column.OfByte byteColumn(String name, String comment) {
    return new Column.OfByte(declareFixedWidth(name, comment, Scalar.INT8));
  }

  /** Declares a {@code smallint} column. */
  protected final Column.OfShort shortColumn(String name, String comment) {
    return new Column.OfShort(declareFixedWidth(name, comment, Scalar.INT16));
  }

  /** Declares an {@code int} column. */
  protected final Column.OfInt intColumn(String name, String comment) {
    return new Column.OfInt(declareFixedWidth(name, comment, Scalar.INT32));
  }

  /** Declares a {@code bigint} column. */
  protected final Column.OfLong longColumn(String name, String comment) {
    return new Column.OfLong(declareFixedWidth(name, comment, Scalar.INT64));
  }

  /** Declares a {@code decimal(20,0)} column of unsigned 64-bit integers. */
  protected final Column.OfUnsignedLong unsignedLongColumn(String name, String comment) {
    return new Column.OfUnsignedLong(declare(name, comment, Scalar.UINT64));
  }

  /** Declares a {@code decimal} column of 1 to 38 digits, {@code scale} of them fractional. */
  protected final Column.OfDecimal decimalColumn(
      String name, String comment, int precision, int scale) {
    return new Column.OfDecimal(declare(name, comment, ColumnType.decimalOf(precision, scale)));
  }

  /** Declares a {@code float} column. */
  protected final Column.OfFloat floatColumn(String name, String comment) {
    return new Column.OfFloat(declareFixedWidth(name, comment, Scalar.FLOAT32));
  }

  /** Declares a {@code double} column. */
  protected final Column.OfDouble doubleColumn(String name, String comment) {
    return new Column.OfDouble(declareFixedWidth(name, comment, Scalar.FLOAT64));
  }

  /** Declares a {@code date} column, set in days since 1970-01-01. */
  protected final Column.OfInt dateColumn(String name, String comment) {
    return new Column.OfInt(declareFixedWidth(name, comment, Scalar.DATE));
  }

  /** Declares a {@code timestamp} column, set in microseconds since 1970-01-01T00:00:00Z. */
  protected final Column.OfLong timestampColumn(String name, String comment) {
    return new Column.OfLong(declareFixedWidth(name, comment, Scalar.TIMESTAMP));
  }

  /** Declares a {@code string} column. */
  protected final Column.OfString stringColumn(String name, String comment) {
    return new Column.OfString(declare(name, comment, Scalar.STRING));
  }

  /** Declares a {@code binary} column. */
  protected final Column.OfBinary binaryColumn(String name, String comment) {
    return new Column.OfBinary(declare(name, comment, Scalar.BINARY));
  }

  /** Declares a {@code string} column of the constant names of {@code type}. */
  protected final <E extends Enum<E>> Column.OfEnum<E> enumColumn(
      String name, String comment, Class<E> type) {
    List<String> labels = Arrays.stream(type.getEnumConstants()).map(Enum::name).toList();
    return new Column.OfEnum<>(declare(name, comment, ColumnType.enumOf(labels)));
  }

  /** Declares an {@code array}, {@code struct} or {@code map} column. */
  protected final Column.OfNested nestedColumn(String name, String comment, ColumnType type) {
    if (!(type instanceof ColumnType.ArrayType
        || type instanceof ColumnType.StructType
        || type instanceof ColumnType.MapType)) {
      throw new IllegalArgumentException(
          "Invalid type of the nested column "
              + name
              + ": "
              + type
              + ". Expected an array, a struct or a map.");
    }
    return new Column.OfNested(declare(name, comment, type), cursor);
  }

  @Override
  public final Optional<Schema> schema() {
    return Optional.of(ColumnTypes.toArrowSchema(builder.getFields()));
  }

  @Override
  public final boolean filters(String column) {
    return true;
  }

  @Override
  public final boolean splittable() {
    return !(splitting() instanceof Splitting.None);
  }

  @Override
  public final ReadTask open(ReadRequest request) throws IOException {
    report = request.report();
    int headerLength = readHeaderLength(request.input());
    Framing framing = new Framing(maxRecordLength, this::frame, this::mayEnclose);
    RecordIterator records =
        splitting() instanceof Splitting.Fixed fixed
            ? new FixedRecords(request, headerLength, framing, fixed.length())
            : new FramedRecords(request, headerLength, framing, splittable());
    return new RecordTask(request, records, builder, this::decodeRecord);
  }

  private void decodeRecord(ByteBuffer record, long offset) {
    // A bad record may have left a nested value open.
    cursor.reset();
    decode(record, offset);
  }

  private FixedWidthBuffer declareFixedWidth(String name, String comment, Scalar type) {
    return (FixedWidthBuffer) declare(name, comment, type);
  }

  private ColumnBuffer declare(String name, String comment, ColumnType type) {
    if (builder.getFields().stream().anyMatch(other -> other.name().equalsIgnoreCase(name))) {
      throw new IllegalStateException(
          "Column " + name + " is declared twice. Declare each column once, as a field.");
    }
    ColumnType.Field field = new ColumnType.Field(name, type, comment);
    ColumnTypes.validate(List.of(field));
    return builder.declare(field);
  }

  private int readHeaderLength(Input file) throws IOException {
    ByteBuffer head = ByteBuffer.allocate(MAX_HEAD_LENGTH);
    int length = file.read(0, head) == 0 ? 0 : readHeader(head.flip());
    if (length < 0) {
      throw new BadFileException("the header length is negative: " + length);
    } else if (length > 0 && file.read(length - 1, ByteBuffer.allocate(1)) == 0) {
      throw new BadFileException("the file ends inside its header of " + length + " bytes");
    }
    return length;
  }
}
