package dev.bowyer.hdf5.file;

import java.util.Arrays;

/**
 * The extent of a dataset or an attribute.
 *
 * @param shape empty for a scalar dataspace and for a null dataspace
 * @param maxShape {@link SizeMath#MAX_SIZE} on an unlimited axis
 * @param isNull whether this is a null dataspace, which has no elements
 */
@SuppressWarnings("ArrayRecordComponent")
public record Dataspace(long[] shape, long[] maxShape, boolean isNull) {
  /** The maximum rank that the HDF5 library allows. */
  public static final int MAX_RANK = 32;

  static Dataspace parse(Cursor message) {
    int version = message.readVersion(1, 2);
    int rank = message.readUInt8();
    boolean hasMaxShape = (message.readUInt8() & 1) != 0;
    boolean isNull = message.readUInt8() == 2 && version == 2;
    message.checkRange("rank", rank, 0, isNull ? 0 : MAX_RANK);
    message.skip(version == 1 ? 4 : 0);
    long[] shape = new long[rank];
    Arrays.setAll(shape, axis -> message.readLength());
    long unlimitedMarker = -1L >>> (64 - 8 * message.addressSpace.lengthSize);
    long[] maxShape = shape.clone();
    for (int axis = 0; hasMaxShape && axis < rank; axis++) {
      long maxLength = message.readLength();
      maxShape[axis] = maxLength == unlimitedMarker ? SizeMath.MAX_SIZE : maxLength;
      message.checkAtMost("axis length", shape[axis], maxShape[axis]);
    }
    return new Dataspace(shape, maxShape, isNull);
  }

  public long getElementCount() {
    return isNull ? 0 : SizeMath.multiplyAll(shape);
  }
}
