package dev.bowyer.hdf5.table;

import dev.bowyer.hdf5.file.Slice;
import dev.bowyer.hdf5.filter.ScratchBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Supplies the strings of a MATLAB char matrix, which are the columns of the stored dataset, or the
 * one string of a one-dimensional netCDF char variable.
 */
final class CharMatrixRowSource implements RowSource {
  private final ScanContext context;
  private final Dataset matrix;
  private final Hyperslab tableRows;
  private final int stringCount;
  private final int stringSize;
  private final ScratchBuffer rowBuffer = new ScratchBuffer();
  private final List<Consumer<ChunkErrorHandler>> errors = new ArrayList<>();
  private @Nullable Slice units;

  CharMatrixRowSource(ScanContext context, Dataset matrix, long[] rowShape) {
    this.context = context;
    this.matrix = matrix;
    tableRows = Hyperslab.ofShape(rowShape);
    stringCount = matrix.getRank() == 1 ? 1 : (int) matrix.shape()[1];
    stringSize = (int) (matrix.shape()[0] * matrix.type().size());
  }

  @Override
  public int getStride() {
    return stringCount == 1 ? 0 : stringSize;
  }

  @Override
  public Slice readRows(Hyperslab batch, ChunkErrorHandler errorHandler) {
    if (units == null) {
      // The whole matrix is one row, so any corrupt chunk affects every string.
      units =
          RowSource.open(context, matrix, 0)
              .readRows(
                  Hyperslab.ofShape(new long[0]),
                  (rows, offset, length, reason) ->
                      errors.add(handler -> handler.addChunk(tableRows, offset, length, reason)));
    }
    errors.forEach(error -> error.accept(errorHandler));
    if (stringCount == 1) {
      return units;
    }
    int unitSize = (int) matrix.type().size();
    byte[] rows = rowBuffer.reserve(batch.getLength(0) * stringSize);
    int size = 0;
    for (long string = batch.start()[0]; string < batch.end()[0]; string++) {
      for (int unit = 0; unit < matrix.shape()[0]; unit++, size += unitSize) {
        int offset = units.offset() + (unit * stringCount + (int) string) * unitSize;
        System.arraycopy(units.array(), offset, rows, size, unitSize);
      }
    }
    return new Slice(rows, 0, size);
  }
}
