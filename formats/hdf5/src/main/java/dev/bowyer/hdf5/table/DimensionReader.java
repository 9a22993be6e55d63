package dev.bowyer.hdf5.table;

import dev.bowyer.hdf5.file.Attribute;
import dev.bowyer.hdf5.file.Attributes;
import dev.bowyer.hdf5.file.Datatype;
import dev.bowyer.hdf5.file.Hdf5File;
import dev.bowyer.hdf5.file.Link;
import dev.bowyer.hdf5.file.Slice;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Reads the dimension scales and labels that the datasets of one file have. */
final class DimensionReader {
  private final Hdf5File file;
  private final Map<Long, Optional<DimensionScale>> scalesByAddress = new HashMap<>();
  private final Map<Long, String> linkNamesByAddress = new HashMap<>();
  private final Set<String> indexedGroupPaths = new HashSet<>();

  DimensionReader(Hdf5File file) {
    this.file = file;
  }

  static boolean isScale(Attributes attributes) {
    return attributes.findString("CLASS").orElse("").equals("DIMENSION_SCALE");
  }

  /** Returns the dimension of each axis of the dataset at {@code address}. */
  List<Dimension> readDimensions(String path, long address, int rank, Attributes attributes) {
    // A netCDF coordinate variable is on its first axis. Another scale's axis is known if it has
    // one.
    boolean isOwnScale = isScale(attributes) && (rank == 1 || Netcdf.hasDimensionIds(attributes));
    Optional<Attribute> scaleLists = findAxisAttribute(attributes, "DIMENSION_LIST", rank);
    Optional<Attribute> labels = findAxisAttribute(attributes, "DIMENSION_LABELS", rank);
    return IntStream.range(0, rank)
        .mapToObj(axis ->
            new Dimension(
                isOwnScale && axis == 0
                    ? findScale(address, path).stream().toList()
                    : scaleLists.map(list -> readScales(list, axis, path)).orElse(List.of()),
                labels.map(list -> readLabel(list, axis)).orElse("")))
        .toList();
  }

  private static Optional<Attribute> findAxisAttribute(
      Attributes attributes, String name, int rank) {
    return attributes.find(name).filter(list -> list.getDataspace().getElementCount() == rank);
  }

  private List<DimensionScale> readScales(Attribute scaleLists, int axis, String datasetPath) {
    List<DimensionScale> scales = new ArrayList<>();
    if (scaleLists.getDatatype() instanceof Datatype.Sequence sequence
        && sequence.elementType() instanceof Datatype.Reference reference) {
      Slice value = scaleLists.getValue();
      Slice list =
          file.getGlobalHeap()
              .readSequence(
                  value.array(), value.offset() + axis * (int) sequence.size(), reference.size());
      for (int offset = list.offset();
          offset < list.getEndOffset();
          offset += (int) reference.size()) {
        file.readReference(list.array(), offset)
            .ifPresent(address -> findScale(address, datasetPath).ifPresent(scales::add));
      }
    }
    return scales;
  }

  private String readLabel(Attribute labels, int axis) {
    Slice value = labels.getValue();
    return labels.getDatatype() instanceof Datatype.VariableString string
        ? file.getGlobalHeap()
            .readString(value.array(), value.offset() + axis * (int) string.size())
            .decodeUtf8()
        : "";
  }

  /** Returns nothing for a stale reference to another object, as copying a dataset can leave. */
  private Optional<DimensionScale> findScale(long address, String datasetPath) {
    return scalesByAddress.computeIfAbsent(
        address,
        key ->
            Optional.of(file.readAttributes(file.readObject(address)))
                .filter(DimensionReader::isScale)
                .map(attributes ->
                    new DimensionScale(
                        file, address, findLinkName(address, datasetPath), attributes)));
  }

  /** Searches the groups that contain the dataset first, which avoids a walk of the whole file. */
  private String findLinkName(long address, String datasetPath) {
    String path = datasetPath;
    while (!linkNamesByAddress.containsKey(address) && path.contains("/")) {
      path = path.substring(0, path.lastIndexOf('/'));
      if (indexedGroupPaths.add(path)) {
        file.findObject(file.getRoot(), path + "/")
            .ifPresent(group -> file.getLinks(group).forEach(this::addLinkName));
      }
    }
    return linkNamesByAddress.computeIfAbsent(
        address,
        key ->
            Optional.ofNullable(file.findPath(address))
                .map(found -> found.substring(found.lastIndexOf('/') + 1))
                .orElse("anonymous"));
  }

  private void addLinkName(String name, Link link) {
    if (link instanceof Link.Hard hard) {
      linkNamesByAddress.putIfAbsent(hard.address(), name);
    }
  }
}
