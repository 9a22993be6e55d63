package dev.bowyer.sdk.internal.records;

import dev.bowyer.sdk.BadFileException;
import dev.bowyer.sdk.BadRecordException;
import dev.bowyer.sdk.ReadRequest;
import dev.bowyer.sdk.ReadTask;
import dev.bowyer.sdk.Report;
import dev.bowyer.sdk.internal.columns.BatchBuilder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.ObjLongConsumer;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/** Decodes the records of one range into batches. */
public final class RecordTask extends ReadTask {
  private final RecordIterator records;
  private final BatchBuilder builder;
  private final ObjLongConsumer<ByteBuffer> decoder;
  private final Report report;
  private final int batchSize;
  private final VectorSchemaRoot batch;
  private final RecordIterator.Visitor visitor = this::decodeRecord;
  private boolean exhausted;

  /** The total length of the current batch's records. */
  private long byteCount;

  public RecordTask(
      ReadRequest request,
      RecordIterator records,
      BatchBuilder builder,
      ObjLongConsumer<ByteBuffer> decoder) {
    this.records = records;
    this.builder = builder;
    this.decoder = decoder;
    this.report = request.report();
    this.batchSize = request.batchSize();
    this.batch = builder.reset(request);
  }

  @Override
  public @Nullable VectorSchemaRoot next() throws IOException {
    if (exhausted) {
      return null;
    }
    byteCount = 0;
    while (!exhausted && hasCapacity() && !report.wantsBatch()) {
      RecordIterator.Item item = records.next();
      if (item instanceof RecordIterator.CompleteRecord record) {
        if (visitor.visitRecord(record.bytes(), record.offset())) {
          records.visitBufferedRecords(visitor);
        }
      } else if (item instanceof RecordIterator.CorruptRange range) {
        reportCorruptRange(range);
      } else if (item instanceof RecordIterator.BadFile file) {
        report.badFile(file.reason());
      }
      exhausted = item == null;
    }
    builder.flushTo(batch);
    return batch;
  }

  @Override
  public void close() {
    batch.close();
  }

  private boolean hasCapacity() {
    return builder.getRowCount() < batchSize && byteCount < BatchBuilder.MAX_BATCH_BYTES;
  }

  /** Returns false if the record is bad or the batch is full. */
  private boolean decodeRecord(ByteBuffer bytes, long offset) {
    int rowCount = builder.getRowCount();
    int length = bytes.limit();
    byteCount += length;
    try {
      decoder.accept(bytes, offset);
      builder.discardCurrentRow();
      return hasCapacity();
    } catch (BadRecordException | BadFileException e) {
      builder.truncate(rowCount);
      report.badRecord(offset, length, String.valueOf(e.getMessage()));
      return false;
    } catch (RuntimeException e) {
      throw new IllegalStateException(
          "Cannot decode the record at offset "
              + offset
              + " ("
              + e
              + "). If the record is corrupt, the decoder should throw BadRecordException.",
          e);
    }
  }

  private void reportCorruptRange(RecordIterator.CorruptRange range) {
    if (range.harmless()) {
      report.harmlessDamage(range.offset(), range.length(), range.reason());
    } else {
      report.badRecord(range.offset(), range.length(), range.reason());
    }
  }
}
