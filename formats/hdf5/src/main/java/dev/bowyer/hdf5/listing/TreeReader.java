package dev.bowyer.hdf5.listing;

import dev.bowyer.hdf5.file.Dataspace;
import dev.bowyer.hdf5.file.Hdf5File;
import dev.bowyer.hdf5.file.Hdf5Object;
import dev.bowyer.hdf5.file.Layout;
import dev.bowyer.hdf5.file.Link;
import dev.bowyer.hdf5.file.LinkWalker;
import dev.bowyer.hdf5.file.SizeMath;
import dev.bowyer.hdf5.filter.FilterType;
import dev.bowyer.hdf5.table.Dataset;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.arrow.memory.BufferAllocator;

/** The {@code tree} view, which has one row for the root and for each link. */
public final class TreeReader extends ListingReader {
  public TreeReader() {
    super(
        createField("path", STRING, "The path in the file."),
        createField("kind", STRING, "group, dataset, datatype, soft link or external link."),
        createField("type", STRING, "The stored type."),
        createListField("shape", BIGINT, "The length of each axis; empty for a scalar."),
        createListField("chunks", BIGINT, "The shape of a chunk."),
        createListField("filters", STRING, "The filters, in the order in which they were applied."),
        createField("size", BIGINT, "The uncompressed size of all elements in bytes."),
        createField(
            "target",
            STRING,
            "The target of a link, or the first path of an object that has several."),
        createField(ERROR_COLUMN, STRING, "The reason why the object cannot be read."));
  }

  @Override
  Iterator<Map<String, Object>> createRows(
      Hdf5File file, LinkWalker.Entry entry, BufferAllocator allocator) {
    Map<String, Object> row = new HashMap<>();
    row.put("path", entry.path());
    Optional.ofNullable(entry.firstPath()).ifPresent(path -> row.put("target", path));
    Optional.ofNullable(entry.error()).ifPresent(error -> row.put(ERROR_COLUMN, error));
    Hdf5Object object = entry.object();
    if (entry.link() instanceof Link.Soft soft) {
      row.putAll(Map.of("kind", "soft link", "target", soft.target()));
      captureError(
          row,
          () -> {
            if (file.findObject(file.getRoot(), entry.path()).isEmpty()) {
              row.put(ERROR_COLUMN, "Cannot find the soft link target " + soft.target() + ".");
            }
          });
    } else if (entry.link() instanceof Link.External external) {
      row.putAll(
          Map.of(
              "kind",
              "external link",
              "target",
              external.target(),
              ERROR_COLUMN,
              external.getErrorMessage()));
    } else if (object != null && object.isGroup()) {
      row.put("kind", "group");
    } else if (object != null) {
      row.put("kind", object.isDataset() ? "dataset" : "datatype");
      captureError(row, () -> row.put("type", object.getDatatype().toString()));
      if (object.isDataset()) {
        captureError(row, () -> Dataset.of(file, entry.path(), object));
        captureError(row, () -> describeDataset(object, row));
      }
    }
    return List.of(row).iterator();
  }

  private static void describeDataset(Hdf5Object dataset, Map<String, Object> row) {
    Dataspace dataspace = dataset.getDataspace();
    if (!dataspace.isNull()) {
      row.put("shape", toList(dataspace.shape()));
    }
    row.put("filters", dataset.getFilters().stream().map(FilterType::getDisplayName).toList());
    row.put("size", SizeMath.multiply(dataspace.getElementCount(), dataset.getDatatype().size()));
    Layout layout = dataset.getLayout();
    if (layout.chunked()) {
      row.put("chunks", toList(layout.chunkShape()));
    }
  }
}
