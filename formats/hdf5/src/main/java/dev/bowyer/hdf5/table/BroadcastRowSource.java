package dev.bowyer.hdf5.table;

import dev.bowyer.hdf5.file.Slice;
import dev.bowyer.hdf5.filter.ScratchBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Repeats the elements of a dataset along the row axes that it lacks. It caches a window of the
 * dataset, so that a coordinate is normally decoded once for each task.
 */
final class BroadcastRowSource implements RowSource {
  private static final long WINDOW_SIZE = 8 << 20;

  private record CorruptChunk(Hyperslab rows, long offset, long length, String reason) {}

  private final RowSource source;
  private final int[] rowAxes;
  private final long[] rowShape;
  private final int elementSize;
  private final ScratchBuffer rowBuffer = new ScratchBuffer();

  /** The distance in bytes in the window for one step on each row axis. */
  private final int[] windowStrides;

  private final List<CorruptChunk> corruptChunks = new ArrayList<>();

  /** These two ranges are in the coordinates of the dataset. */
  private Hyperslab region;

  private Hyperslab window;
  private Slice windowElements = Slice.EMPTY;
  private int stride;

  BroadcastRowSource(ScanContext context, Dataset dataset, int[] rowAxes, long[] rowShape) {
    this.source = RowSource.open(context, dataset, rowAxes.length);
    this.rowAxes = rowAxes;
    this.rowShape = rowShape;
    elementSize = (int) dataset.type().size();
    windowStrides = new int[rowShape.length];
    region = Hyperslab.ofShape(new long[rowAxes.length]);
    window = region;
  }

  @Override
  public int getStride() {
    return stride;
  }

  @Override
  public void startRegion(Hyperslab rows) {
    region = rows.selectAxes(rowAxes);
    source.startRegion(region);
  }

  @Override
  public Slice readRows(Hyperslab batch, ChunkErrorHandler errorHandler) {
    Hyperslab selection = batch.selectAxes(rowAxes);
    if (!window.contains(selection)) {
      loadWindow(selection);
    }
    for (CorruptChunk chunk : corruptChunks) {
      if (chunk.rows.intersect(batch).getElementCount() > 0) {
        errorHandler.addChunk(chunk.rows, chunk.offset, chunk.length, chunk.reason);
      }
    }
    int start =
        windowElements.offset() + (int) window.toLinearIndex(selection.start()) * elementSize;
    if (selection.getElementCount() == 1) {
      stride = 0;
      return new Slice(windowElements.array(), start, elementSize);
    }
    stride = elementSize;
    byte[] rows = rowBuffer.reserve(batch.getElementCount() * elementSize);
    return new Slice(rows, 0, expandAxis(batch, 0, start, rows, 0));
  }

  /** Loads {@code selection}, and the elements of the region that follow it on the first axis. */
  private void loadWindow(Hyperslab selection) {
    if (selection.start()[0] < window.start()[0]) {
      source.startRegion(region);
    }
    long sliceSize = region.getElementCount() / region.getLength(0) * elementSize;
    long length = WINDOW_SIZE / sliceSize;
    window =
        length < selection.getLength(0)
            ? selection
            : region.restrictFirstAxis(selection.start()[0], selection.start()[0] + length);
    corruptChunks.clear();
    windowElements =
        source.readRows(
            window,
            (chunkRows, offset, chunkLength, reason) ->
                corruptChunks.add(
                    new CorruptChunk(toTableRows(chunkRows), offset, chunkLength, reason)));
    int windowStride = elementSize;
    for (int axis = rowAxes.length - 1; axis >= 0; axis--) {
      windowStrides[rowAxes[axis]] = windowStride;
      windowStride *= (int) window.getLength(axis);
    }
  }

  private Hyperslab toTableRows(Hyperslab elements) {
    Hyperslab rows = Hyperslab.ofShape(rowShape.clone());
    for (int axis = 0; axis < rowAxes.length; axis++) {
      rows.start()[rowAxes[axis]] = elements.start()[axis];
      rows.end()[rowAxes[axis]] = elements.end()[axis];
    }
    return rows;
  }

  /** Writes the rows for the axes from {@code axis} on, and returns their end in {@code rows}. */
  private int expandAxis(Hyperslab batch, int axis, int windowOffset, byte[] rows, int start) {
    boolean isLastAxis = axis == windowStrides.length - 1;
    int length = axis < windowStrides.length ? (int) batch.getLength(axis) : 1;
    if (axis == windowStrides.length || (isLastAxis && windowStrides[axis] != 0)) {
      System.arraycopy(windowElements.array(), windowOffset, rows, start, length * elementSize);
      return start + length * elementSize;
    }
    int end = expandAxis(batch, axis + 1, windowOffset, rows, start);
    if (windowStrides[axis] == 0) {
      HyperslabCopier.repeatPrefix(rows, start, end - start, (end - start) * length);
      return start + (end - start) * length;
    }
    for (int i = 1; i < length; i++) {
      end = expandAxis(batch, axis + 1, windowOffset + i * windowStrides[axis], rows, end);
    }
    return end;
  }
}
