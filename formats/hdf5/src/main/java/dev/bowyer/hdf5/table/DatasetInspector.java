package dev.bowyer.hdf5.table;

import dev.bowyer.hdf5.cf.ConvertedType;
import dev.bowyer.hdf5.cf.MissingValues;
import dev.bowyer.hdf5.cf.Packing;
import dev.bowyer.hdf5.cf.TimeUnits;
import dev.bowyer.hdf5.file.Attributes;
import dev.bowyer.hdf5.file.Datatype;
import dev.bowyer.hdf5.file.Hdf5File;
import dev.bowyer.hdf5.file.Hdf5Object;
import dev.bowyer.hdf5.file.Link;
import dev.bowyer.hdf5.file.NumericType;
import dev.bowyer.hdf5.file.Slice;
import dev.bowyer.sdk.BadFileException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;

/** Creates a {@link ResolvedDataset} from the header and the attributes of a dataset. */
final class DatasetInspector {
  /** One warning for each skipped link or attribute. */
  final Set<String> warnings = new LinkedHashSet<>();

  private final Hdf5File file;
  private final TableOptions options;
  private final DimensionReader dimensionReader;
  private final boolean isNetcdfFile;

  DatasetInspector(Hdf5File file, TableOptions options) {
    this.file = file;
    this.options = options;
    dimensionReader = new DimensionReader(file);
    isNetcdfFile = readOrWarn(() -> Netcdf.hasFileMark(file.readAttributes(file.getRoot())), false);
  }

  /** Returns the datasets of {@code group}, including the unreadable ones. */
  List<ResolvedDataset> inspectGroup(
      String path, Hdf5Object group, Function<String, ColumnPath> toColumnPath) {
    List<ResolvedDataset> datasets = new ArrayList<>();
    for (Map.Entry<String, Link> link :
        withPathInError(path, () -> file.getLinks(group)).entrySet()) {
      ColumnPath columnPath = toColumnPath.apply(Netcdf.toVariableName(link.getKey()));
      String childPath = Hdf5File.joinPath(path, link.getKey());
      try {
        if (checkInternalLink(path, link)) {
          withPathInError(childPath, () -> file.findObject(group, link.getKey()))
              .filter(this::isVariable)
              .ifPresent(object -> datasets.add(inspectDataset(columnPath, childPath, object)));
        }
      } catch (BadFileException e) {
        datasets.add(new ResolvedDataset.Unreadable(columnPath, String.valueOf(e.getMessage())));
      }
    }
    return datasets;
  }

  /** Returns a readable dataset, or throws a {@link BadFileException} that names {@code path}. */
  ResolvedDataset.Valid inspectDataset(ColumnPath columnPath, String path, Hdf5Object object) {
    return withPathInError(
        path,
        () -> {
          Dataset dataset = Dataset.of(file, path, object);
          Attributes attributes =
              readOrFail(
                  () -> file.readAttributes(object),
                  new Attributes(List.of(), file.getGlobalHeap()));
          if (attributes.contains(Matlab.CLASS_ATTRIBUTE)) {
            dataset = Matlab.decodeVariable(dataset, attributes);
          }
          return applyAttributes(columnPath, object, dataset, attributes);
        });
  }

  private ResolvedDataset.Valid applyAttributes(
      ColumnPath columnPath, Hdf5Object object, Dataset stored, Attributes attributes) {
    List<Dimension> dimensions =
        readOrWarn(
            () ->
                dimensionReader.readDimensions(
                    stored.path(), object.getAddress(), stored.getRank(), attributes),
            Collections.nCopies(stored.getRank(), Dimension.UNNAMED));
    boolean isNetcdf = isNetcdfFile || Netcdf.isVariable(stored, attributes, dimensions);
    Dataset padded =
        isNetcdf && options.maskAndScale() && stored.source() == null
            ? readOrFail(() -> appendMissingTail(stored, object, attributes, dimensions), stored)
            : stored;
    boolean hasStringAxis =
        isNetcdf
            && (options.maskAndScale() || options.decodeTimes())
            && readOrFail(
                () -> Netcdf.hasStringAxis(padded, object.getAddress(), dimensions), false);
    Dataset dataset = hasStringAxis ? padded.createStringView() : padded;

    Map<String, String> metadata = new TreeMap<>();
    Datatype type = dataset.type();
    if (options.maskAndScale() || !Packing.isPacked(attributes)) {
      metadata.putAll(readOrFail(() -> readUnits(columnPath, attributes, dimensions), Map.of()));
    }
    if (type instanceof NumericType number) {
      TimeUnits timeUnits =
          options.decodeTimes() ? ColumnMetadata.findTimeUnits(metadata).orElse(null) : null;
      if (timeUnits != null) {
        metadata.clear();
      }
      if (timeUnits != null || options.maskAndScale()) {
        type =
            readOrFail(
                () ->
                    ConvertedType.applyAttributes(
                        number,
                        attributes,
                        isNetcdf,
                        timeUnits,
                        warning -> warnings.add("Dataset " + stored.path() + ": " + warning)),
                type);
      }
    }
    readOrWarn(() -> attributes.findString(ColumnMetadata.LONG_NAME), Optional.<String>empty())
        .ifPresent(name ->
            metadata.putAll(Map.of(ColumnMetadata.LONG_NAME, name, ColumnMetadata.COMMENT, name)));
    return new ResolvedDataset.Valid(
        columnPath,
        object.getAddress(),
        dataset,
        type,
        dimensions.subList(0, dataset.getRank()),
        type instanceof Datatype.Compound compound
            ? readMemberMetadata(compound, attributes)
            : List.of(metadata));
  }

  private Dataset appendMissingTail(
      Dataset stored, Hdf5Object object, Attributes attributes, List<Dimension> dimensions) {
    long[] shape = Netcdf.getVariableShape(object.getDataspace(), dimensions);
    if (shape.length == 0 || Arrays.equals(shape, stored.shape())) {
      return stored;
    }
    Slice fillValue =
        stored.type() instanceof NumericType type
            ? type.encodeValue(MissingValues.getFillValue(type, attributes))
            : stored.fillValue();
    return stored.createView(stored.type(), shape, fillValue).checkLimits(file.getSize());
  }

  /** The bounds of a coordinate's cells, such as {@code time_bnds}, have the coordinate's units. */
  private Map<String, String> readUnits(
      ColumnPath columnPath, Attributes attributes, List<Dimension> dimensions) {
    if (!attributes.contains(ColumnMetadata.UNITS) && dimensions.size() == 2) {
      for (DimensionScale scale : dimensions.get(0).scales()) {
        if (scale.boundsName.equals(columnPath.names().get(columnPath.names().size() - 1))) {
          return ColumnMetadata.readUnits(file.readAttributes(scale.readObject()));
        }
      }
    }
    return ColumnMetadata.readUnits(attributes);
  }

  private List<Map<String, String>> readMemberMetadata(
      Datatype.Compound compound, Attributes attributes) {
    return compound.members().stream()
        .map(member ->
            readOrFail(
                () ->
                    ColumnMetadata.readPandasMember(
                        attributes, member.name(), file.getGlobalHeap()),
                Map.<String, String>of()))
        .toList();
  }

  /** Reads attributes that do not affect values, so that their corruption is only a warning. */
  private <T> T readOrWarn(Supplier<T> reader, T fallback) {
    try {
      return reader.get();
    } catch (BadFileException e) {
      warnings.add("Cannot read some attributes. " + e.getMessage());
      return fallback;
    }
  }

  /** Reads attributes that affect values unless the options select the stored values. */
  private <T> T readOrFail(Supplier<T> reader, T fallback) {
    if (!options.maskAndScale() && !options.decodeTimes()) {
      return readOrWarn(reader, fallback);
    }
    try {
      return reader.get();
    } catch (BadFileException e) {
      throw new BadFileException(
          e.getMessage() + " Set maskAndScale and decodeTimes to false to read the stored values.",
          e);
    }
  }

  /** Returns whether {@code object} is a dataset other than a netCDF dimension placeholder. */
  boolean isVariable(Hdf5Object object) {
    return object.isDataset()
        && !readOrWarn(() -> Netcdf.isPlaceholder(file.readAttributes(object)), false);
  }

  boolean isScale(Hdf5Object object) {
    return readOrWarn(() -> DimensionReader.isScale(file.readAttributes(object)), false);
  }

  /** Returns whether {@code link} points into this file, and adds a warning if it does not. */
  boolean checkInternalLink(String groupPath, Map.Entry<String, Link> link) {
    if (link.getValue() instanceof Link.External external) {
      warnings.add(
          "Skipped %s. %s"
              .formatted(Hdf5File.joinPath(groupPath, link.getKey()), external.getErrorMessage()));
      return false;
    }
    return true;
  }

  /**
   * Runs {@code action}, and prefixes the message of a {@link BadFileException} with {@code path}.
   */
  static <T> T withPathInError(String path, Supplier<T> action) {
    try {
      return action.get();
    } catch (BadFileException e) {
      throw new BadFileException("Cannot read " + path + ". " + e.getMessage(), e);
    }
  }
}
