package dev.bowyer.hdf5.table;

import dev.bowyer.hdf5.file.Attribute;
import dev.bowyer.hdf5.file.Attributes;
import dev.bowyer.hdf5.file.Datatype;
import dev.bowyer.hdf5.file.Hdf5File;
import dev.bowyer.hdf5.file.Hdf5Object;
import dev.bowyer.hdf5.file.NumericType.IntegerType;
import dev.bowyer.hdf5.file.Slice;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A dataset that defines a dimension. {@link DimensionReader} creates one instance for each. */
final class DimensionScale {
  /** An axis of a dataset that has this scale. */
  private record AttachedAxis(Hdf5Object dataset, long axis) {}

  final long address;

  /** The last component of its path. */
  final String name;

  /** Whether netCDF created the dataset only to define the dimension. It has no values. */
  final boolean isPlaceholder;

  final boolean isNetcdf;

  /** The name of the variable that holds the bounds of its cells, or an empty string. */
  final String boundsName;

  private final Hdf5File file;
  private long unlimitedLength = -1;
  private @Nullable Boolean isStringLength;

  DimensionScale(Hdf5File file, long address, String name, Attributes attributes) {
    this.file = file;
    this.address = address;
    this.name = name;
    isPlaceholder = Netcdf.isPlaceholder(attributes);
    isNetcdf = isPlaceholder || Netcdf.hasDimensionIds(attributes);
    boundsName = attributes.findString("bounds").orElse("");
  }

  Hdf5Object readObject() {
    return file.readObject(address);
  }

  Optional<String> findPath() {
    return Optional.ofNullable(file.findPath(address));
  }

  /** Returns the length of an unlimited netCDF dimension, which is that of its longest variable. */
  long getUnlimitedLength() {
    if (unlimitedLength < 0) {
      unlimitedLength =
          readAttachedAxes().stream()
              .mapToLong(attached -> getAxisLength(attached.dataset, attached.axis))
              .reduce(isPlaceholder ? 0 : getAxisLength(readObject(), 0), Math::max);
    }
    return unlimitedLength;
  }

  /** Returns whether this netCDF dimension is only the last axis of char variables. */
  boolean isStringLength() {
    if (isStringLength == null) {
      isStringLength =
          isPlaceholder
              && readAttachedAxes().stream()
                  .allMatch(attached ->
                      Netcdf.isChar(attached.dataset.getDatatype())
                          && attached.axis == attached.dataset.getDataspace().shape().length - 1);
    }
    return isStringLength;
  }

  private List<AttachedAxis> readAttachedAxes() {
    List<AttachedAxis> axes = new ArrayList<>();
    Attribute referenceList = file.readAttributes(readObject()).find("REFERENCE_LIST").orElse(null);
    if (referenceList != null
        && referenceList.getDatatype() instanceof Datatype.Compound entry
        && entry.members().size() == 2
        && entry.members().get(0).type() instanceof Datatype.Reference
        && entry.members().get(1).type() instanceof IntegerType axisType) {
      Slice list = referenceList.getValue();
      for (int offset = list.offset(); offset < list.getEndOffset(); offset += (int) entry.size()) {
        long axis = axisType.readLong(list.array(), offset + entry.members().get(1).offset());
        file.readReference(list.array(), offset + entry.members().get(0).offset())
            .ifPresent(dataset -> axes.add(new AttachedAxis(file.readObject(dataset), axis)));
      }
    }
    return axes;
  }

  private static long getAxisLength(Hdf5Object dataset, long axis) {
    long[] shape = dataset.getDataspace().shape();
    return axis >= 0 && axis < shape.length ? shape[(int) axis] : 0;
  }
}
