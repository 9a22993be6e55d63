package dev.bowyer.hdf5.table;

import dev.bowyer.hdf5.cf.MissingValues;
import dev.bowyer.hdf5.file.Attributes;
import dev.bowyer.hdf5.file.Dataspace;
import dev.bowyer.hdf5.file.Datatype;
import dev.bowyer.hdf5.file.NumericType;
import dev.bowyer.hdf5.file.NumericType.IntegerType;
import dev.bowyer.hdf5.file.SizeMath;
import java.util.Arrays;
import java.util.List;

/** The conventions by which netCDF-4 stores its variables and dimensions in HDF5. */
final class Netcdf {
  /**
   * Prefixes the name of a variable that has the name of a dimension, but is not its coordinate.
   */
  static final String NON_COORDINATE_PREFIX = "_nc4_non_coord_";

  private Netcdf() {}

  static String toVariableName(String linkName) {
    return linkName.startsWith(NON_COORDINATE_PREFIX)
        ? linkName.substring(NON_COORDINATE_PREFIX.length())
        : linkName;
  }

  /** Returns whether a dataset exists only to define a dimension. */
  static boolean isPlaceholder(Attributes attributes) {
    return attributes
        .findString("NAME")
        .orElse("")
        .startsWith("This is a netCDF dimension but not a netCDF variable");
  }

  static boolean hasDimensionIds(Attributes attributes) {
    return attributes.contains("_Netcdf4Dimid") || attributes.contains("_Netcdf4Coordinates");
  }

  /** Files from before netCDF 4.4.1 may have no mark on their root group. */
  static boolean hasFileMark(Attributes rootAttributes) {
    return rootAttributes.contains("_NCProperties") || rootAttributes.contains("_nc3_strict");
  }

  /** Returns whether a dataset itself shows that netCDF wrote it. */
  static boolean isVariable(Dataset dataset, Attributes attributes, List<Dimension> dimensions) {
    return hasDimensionIds(attributes)
        || dimensions.stream()
            .flatMap(axis -> axis.scales().stream())
            .anyMatch(scale -> scale.isNetcdf)
        || (dataset.getRank() == 0 && hasDefaultFillValue(dataset));
  }

  /** The default of an unsigned type is its maximum, which other writers also choose. */
  private static boolean hasDefaultFillValue(Dataset dataset) {
    return dataset.type() instanceof NumericType type
        && !(type instanceof IntegerType integer && !integer.signed())
        && Arrays.equals(
            dataset.fillValue().toByteArray(),
            type.encodeValue(MissingValues.getDefaultFillValue(type)).toByteArray());
  }

  static boolean isChar(Datatype type) {
    return type instanceof Datatype.FixedString && type.size() == 1;
  }

  /** Returns whether the last axis of a variable holds the characters of strings, as in xarray. */
  static boolean hasStringAxis(Dataset dataset, long address, List<Dimension> dimensions) {
    int lastAxis = dataset.getRank() - 1;
    if (!isChar(dataset.type()) || lastAxis < 0 || dataset.shape()[lastAxis] == 0) {
      return false;
    }
    // A coordinate variable is a scale, so no scale can be attached to its other axes.
    return (lastAxis > 0 && dimensions.get(0).hasScale(address))
        || dimensions.get(lastAxis).scales().stream().anyMatch(DimensionScale::isStringLength);
  }

  /** Returns the shape of a variable. On an unlimited axis, its dataset ends at the last write. */
  static long[] getVariableShape(Dataspace dataspace, List<Dimension> dimensions) {
    long[] shape = dataspace.shape().clone();
    for (int axis = 0; axis < shape.length; axis++) {
      if (dataspace.maxShape()[axis] == SizeMath.MAX_SIZE) {
        for (DimensionScale scale : dimensions.get(axis).scales()) {
          shape[axis] = Math.max(shape[axis], scale.getUnlimitedLength());
        }
      }
    }
    return shape;
  }
}
