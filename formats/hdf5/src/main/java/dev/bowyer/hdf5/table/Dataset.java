package dev.bowyer.hdf5.table;

import dev.bowyer.hdf5.file.Dataspace;
import dev.bowyer.hdf5.file.Datatype;
import dev.bowyer.hdf5.file.FilterSpec;
import dev.bowyer.hdf5.file.Hdf5File;
import dev.bowyer.hdf5.file.Hdf5Object;
import dev.bowyer.hdf5.file.Layout;
import dev.bowyer.hdf5.file.SizeMath;
import dev.bowyer.hdf5.file.Slice;
import dev.bowyer.hdf5.filter.FilterType;
import dev.bowyer.sdk.BadFileException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A dataset whose header has been validated.
 *
 * @param shape empty for a scalar, and one axis of length 0 for a null dataspace
 * @param source the stored dataset if this is a view of it with another shape or type, else null
 */
@SuppressWarnings("ArrayRecordComponent")
public record Dataset(
    String path,
    Datatype type,
    long[] shape,
    Layout layout,
    List<FilterSpec> filters,
    Slice fillValue,
    @Nullable Dataset source) {
  /** Unwritten chunks use no storage, so only this limit bounds the cost of a corrupt shape. */
  private static final long BASE_SIZE_LIMIT = 1L << 30;

  private static final long SIZE_LIMIT_PER_FILE_BYTE = 1 << 16;

  /** Each chunk costs an index lookup, and a bad record if the index is corrupt. */
  private static final long BASE_CHUNK_COUNT_LIMIT = 1 << 20;

  /**
   * Parses and validates the header messages of {@code object}.
   *
   * @throws BadFileException if the dataset is corrupt, unsupported or exceeds a limit
   */
  public static Dataset of(Hdf5File file, String path, Hdf5Object object) {
    Datatype type = object.getDatatype();
    type.checkSupported();
    List<FilterSpec> filters = object.getFilters();
    FilterType.checkSupported(filters);
    Layout layout = object.getLayout();
    Dataspace dataspace = object.getDataspace();
    long[] shape = dataspace.shape();
    if (dataspace.isNull()) {
      shape = new long[] {0};
      layout = new Layout(false, new long[] {1}, layout.indexSupplier());
    }
    return new Dataset(path, type, shape, layout, filters, object.getFillValue(), null)
        .checkLimits(file.getSize());
  }

  /** Returns a view. Only its {@link #source} has storage, so its layout only aligns tasks. */
  Dataset createView(Datatype viewType, long[] viewShape, Slice viewFillValue) {
    Layout viewLayout =
        viewShape.length == getRank()
            ? layout
            : new Layout(
                false,
                Arrays.stream(viewShape).map(length -> Math.max(1, length)).toArray(),
                layout.indexSupplier());
    return new Dataset(path, viewType, viewShape, viewLayout, filters, viewFillValue, this);
  }

  /** Returns a view in which the characters on the last axis are one string. */
  Dataset createStringView() {
    int rank = getRank() - 1;
    return new Dataset(
        path,
        new Datatype.FixedString(shape[rank], Datatype.Padding.NULL_PADDED),
        Arrays.copyOf(shape, rank),
        new Layout(
            layout.chunked(), Arrays.copyOf(layout.chunkShape(), rank), layout.indexSupplier()),
        filters,
        Slice.EMPTY,
        this);
  }

  /** Returns this dataset, or throws a {@link BadFileException} if it exceeds a limit. */
  Dataset checkLimits(long fileSize) {
    long size =
        Arrays.stream(shape)
            .map(length -> Math.max(1, length))
            .reduce(type.size(), SizeMath::multiply);
    if (size - BASE_SIZE_LIMIT > SizeMath.multiply(fileSize, SIZE_LIMIT_PER_FILE_BYTE)) {
      throw new BadFileException(
          "Invalid dataset shape for a file of %d bytes: %s, with %d-byte elements. Expected at most 1 GiB plus 65,536 times the file size."
              .formatted(fileSize, Arrays.toString(shape), type.size()));
    }
    long chunkCount =
        layout.chunked()
            ? Hyperslab.ofShape(shape).getOverlappingCells(layout.chunkShape()).getElementCount()
            : 0;
    if (chunkCount - BASE_CHUNK_COUNT_LIMIT > fileSize) {
      throw new BadFileException(
          "Invalid chunk count for a file of %d bytes: %d. Expected at most 1,048,576 plus the file size."
              .formatted(fileSize, chunkCount));
    }
    return this;
  }

  int getRank() {
    return shape.length;
  }

  /** Returns the lengths of the axes that follow the first {@code rowAxisCount} axes. */
  long[] getInnerShape(int rowAxisCount) {
    return Arrays.copyOfRange(shape, Math.min(rowAxisCount, getRank()), getRank());
  }

  /** Returns the size of one row in bytes, without filters. */
  long getRowSize(int rowAxisCount) {
    return SizeMath.multiply(SizeMath.multiplyAll(getInnerShape(rowAxisCount)), type.size());
  }
}
