package dev.bowyer.hdf5.table;

import dev.bowyer.hdf5.column.Utf16String;
import dev.bowyer.hdf5.file.Attributes;
import dev.bowyer.hdf5.file.Dataspace;
import dev.bowyer.hdf5.file.Datatype;
import dev.bowyer.hdf5.file.NumericType.FloatType;
import dev.bowyer.hdf5.file.NumericType.IntegerType;
import dev.bowyer.hdf5.file.Slice;
import dev.bowyer.sdk.BadFileException;
import java.util.Arrays;

/** The encodings of MATLAB 7.3 in which the stored elements are not the variable's values. */
final class Matlab {
  static final String CLASS_ATTRIBUTE = "MATLAB_class";

  private Matlab() {}

  /** Returns the variable that {@code stored} encodes. */
  static Dataset decodeVariable(Dataset stored, Attributes attributes) {
    String className = attributes.findString(CLASS_ATTRIBUTE).orElse("");
    if (attributes.contains("MATLAB_object_decode")) {
      throw new BadFileException(
          "MATLAB objects are not supported, and this one has the class %s. Save its contents as numeric or char arrays."
              .formatted(className));
    }
    if (attributes.findNumbers("MATLAB_empty").stream()
        .anyMatch(flag -> flag.stream().anyMatch(value -> value.intValue() != 0))) {
      // The dataset holds the lengths of the array's axes. A char array's last axis is its strings.
      long rank = stored.getRank() == 1 ? Math.min(stored.shape()[0], Dataspace.MAX_RANK) : 2;
      long[] shape = new long[className.equals("char") ? 1 : (int) Math.max(1, rank)];
      return stored.createView(getElementType(className), shape, Slice.EMPTY);
    }
    return className.equals("char") && stored.type() instanceof IntegerType unitType
        ? decodeCharMatrix(stored, unitType)
        : stored;
  }

  /** Each row of the matrix is a string, and a column of the dataset. One string is a scalar. */
  private static Dataset decodeCharMatrix(Dataset stored, IntegerType unitType) {
    long[] shape = stored.shape();
    if (shape.length != 2 || stored.getRowSize(0) > Projection.MAX_ROW_SIZE) {
      throw new BadFileException(
          "A MATLAB char array of shape %s is not supported. Expected 2 axes and at most 64 MiB."
              .formatted(Arrays.toString(shape)));
    }
    return stored.createView(
        new Utf16String(shape[0], unitType),
        shape[1] == 1 ? new long[0] : new long[] {shape[1]},
        Slice.EMPTY);
  }

  private static Datatype getElementType(String className) {
    if (className.matches("u?int(8|16|32|64)")) {
      int bitCount = Integer.parseInt(className.replaceAll("\\D", ""));
      return IntegerType.of(bitCount / 8, /* signed= */ !className.startsWith("u"));
    }
    return switch (className) {
      case "single" -> FloatType.FLOAT32;
      case "logical" -> IntegerType.of(1, /* signed= */ false);
      case "char", "cell" -> new Datatype.FixedString(1, Datatype.Padding.NULL_PADDED);
      default -> FloatType.FLOAT64;
    };
  }
}
