package dev.bowyer.hdf5.table;

import dev.bowyer.hdf5.file.LittleEndian;
import dev.bowyer.hdf5.file.Slice;
import dev.bowyer.hdf5.filter.ScratchBuffer;

/** Supplies the stored bytes of each batch of rows. */
interface RowSource {
  /** Receives each corrupt chunk that overlaps a batch. */
  interface ChunkErrorHandler {
    void addChunk(Hyperslab chunkRows, long offset, long length, String reason);
  }

  /**
   * Opens a dataset whose first {@code rowAxisCount} axes form rows, unless it is a char matrix.
   */
  static RowSource open(ScanContext context, Dataset dataset, int rowAxisCount) {
    Dataset source = dataset.source();
    if (source == null) {
      return new DatasetRowSource(context, dataset, rowAxisCount);
    }
    // A row of a string view has the same bytes as a row of its characters.
    return dataset.getRank() < source.getRank()
        ? open(context, source, rowAxisCount)
        : new PaddedRowSource(context, dataset, source, rowAxisCount);
  }

  /** Returns the distance in bytes between rows in the last result of {@link #readRows}. */
  int getStride();

  /** Announces that the following batches are within {@code rows}, in row-major order. */
  default void startRegion(Hyperslab rows) {}

  /** Returns the rows of {@code batch}, which stay valid until the next call. */
  Slice readRows(Hyperslab batch, ChunkErrorHandler errorHandler);

  /** Supplies no bytes. */
  record Empty() implements RowSource {
    @Override
    public int getStride() {
      return 0;
    }

    @Override
    public Slice readRows(Hyperslab batch, ChunkErrorHandler errorHandler) {
      return Slice.EMPTY;
    }
  }

  /** Supplies the index of each row on one axis. */
  record RowIndex(int axis, ScratchBuffer buffer) implements RowSource {
    @Override
    public int getStride() {
      return 8;
    }

    @Override
    public Slice readRows(Hyperslab batch, ChunkErrorHandler errorHandler) {
      int size = 8 * (int) batch.getElementCount();
      byte[] output = buffer.reserve(size);
      long repeatCount = batch.getElementCount() / batch.getLeadingAxes(axis + 1).getElementCount();
      long index = batch.start()[axis];
      long remainingRepeats = repeatCount;
      for (int offset = 0; offset < size; offset += 8) {
        LittleEndian.putLong(output, offset, index);
        if (--remainingRepeats == 0) {
          remainingRepeats = repeatCount;
          index = index + 1 < batch.end()[axis] ? index + 1 : batch.start()[axis];
        }
      }
      return new Slice(output, 0, size);
    }
  }
}
