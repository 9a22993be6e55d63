package dev.bowyer.hdf5.table;

import dev.bowyer.hdf5.file.Slice;
import dev.bowyer.hdf5.filter.ScratchBuffer;

/** Supplies a dataset that is larger than the stored one. Its other elements are its fill value. */
final class PaddedRowSource implements RowSource {
  private final Dataset dataset;
  private final Hyperslab storedBounds;
  private final RowSource storedRows;
  private final int rowSize;
  private final ScratchBuffer rowBuffer = new ScratchBuffer();

  PaddedRowSource(ScanContext context, Dataset dataset, Dataset stored, int rowAxisCount) {
    this.dataset = dataset;
    storedBounds = Hyperslab.ofShape(stored.shape());
    storedRows = new DatasetRowSource(context, stored, rowAxisCount);
    rowSize = (int) dataset.getRowSize(rowAxisCount);
  }

  @Override
  public int getStride() {
    return rowSize;
  }

  @Override
  public void startRegion(Hyperslab rows) {
    storedRows.startRegion(rows);
  }

  @Override
  public Slice readRows(Hyperslab batch, ChunkErrorHandler errorHandler) {
    if (rowSize == 0) {
      return Slice.EMPTY;
    }
    Hyperslab target = Hyperslab.ofShape(dataset.shape()).intersect(batch);
    Hyperslab storedPart = storedBounds.intersect(target);
    if (storedPart.contains(target)) {
      return storedRows.readRows(batch, errorHandler);
    }
    int elementSize = (int) dataset.type().size();
    int size = (int) target.getElementCount() * elementSize;
    byte[] rows = rowBuffer.reserve(size);
    new HyperslabCopier(target, target, target, elementSize)
        .fillSelection(dataset.fillValue(), rows);
    if (storedPart.getElementCount() > 0) {
      new HyperslabCopier(storedPart, storedPart, target, elementSize)
          .copySelection(storedRows.readRows(batch, errorHandler), rows);
    }
    return new Slice(rows, 0, size);
  }
}
