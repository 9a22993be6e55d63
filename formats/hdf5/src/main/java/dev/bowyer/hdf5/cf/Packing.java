package dev.bowyer.hdf5.cf;

import dev.bowyer.hdf5.file.Attributes;
import dev.bowyer.hdf5.file.NumericType;
import dev.bowyer.hdf5.file.NumericType.FloatType;
import dev.bowyer.hdf5.file.NumericType.IntegerType;
import dev.bowyer.sdk.BadFileException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The attributes {@code scale_factor} and {@code add_offset}. As in the netCDF4 library, an
 * operation has single precision if both of its operands fit in a float.
 */
public record Packing(
    double scaleFactor, double addOffset, boolean isFloatProduct, boolean isFloatSum) {
  private static final String SCALE_FACTOR = "scale_factor";
  private static final String ADD_OFFSET = "add_offset";

  public static boolean isPacked(Attributes attributes) {
    return attributes.contains(SCALE_FACTOR) || attributes.contains(ADD_OFFSET);
  }

  /** Returns null if the values of {@code storedType} need no unpacking. */
  static @Nullable Packing of(NumericType storedType, Attributes attributes) {
    Optional<Number> scale = readScalar(attributes, SCALE_FACTOR);
    Optional<Number> offset = readScalar(attributes, ADD_OFFSET);
    double scaleFactor = scale.map(Number::doubleValue).orElse(1.0);
    double addOffset = offset.map(Number::doubleValue).orElse(0.0);
    boolean wouldOnlyRound =
        scaleFactor == 1
            && addOffset == 0
            && storedType instanceof IntegerType
            && storedType.size() > 4;
    if ((scale.isEmpty() && offset.isEmpty()) || wouldOnlyRound) {
      return null;
    }
    boolean isFloatProduct =
        storedType.fitsInFloat() && scale.map(Float.class::isInstance).orElse(true);
    return new Packing(
        scaleFactor,
        addOffset,
        isFloatProduct,
        isFloatProduct && offset.map(Float.class::isInstance).orElse(true));
  }

  private static Optional<Number> readScalar(Attributes attributes, String name) {
    List<Number> numbers = attributes.parseNumbers(name).orElse(null);
    if (numbers == null || numbers.size() > 1) {
      throw new BadFileException(
          "Invalid attribute %s: %s. Expected a single number."
              .formatted(name, attributes.describeValue(name)));
    }
    return numbers.stream().findFirst();
  }

  FloatType getOutputType() {
    return isFloatSum ? FloatType.FLOAT32 : FloatType.FLOAT64;
  }

  /** Unpacks the first {@code count} values in place. */
  void unpackValues(double[] values, int count) {
    if (isFloatSum) {
      for (int i = 0; i < count; i++) {
        values[i] = (float) values[i] * (float) scaleFactor + (float) addOffset;
      }
    } else if (isFloatProduct) {
      for (int i = 0; i < count; i++) {
        values[i] = (float) (values[i] * scaleFactor) + addOffset;
      }
    } else {
      for (int i = 0; i < count; i++) {
        values[i] = values[i] * scaleFactor + addOffset;
      }
    }
  }
}
