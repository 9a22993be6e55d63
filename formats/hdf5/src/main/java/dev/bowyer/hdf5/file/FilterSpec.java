package dev.bowyer.hdf5.file;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * One filter in the filter pipeline of a dataset.
 *
 * @param id the filter identifier that the HDF Group registered
 * @param storedName the name that the writer stored, which may be empty
 */
public record FilterSpec(int id, String storedName, List<Integer> parameters) {
  private static final int MAX_FILTER_COUNT = 32;

  static List<FilterSpec> parsePipeline(Cursor message) {
    boolean isPadded = message.readVersion(1, 2) == 1;
    int filterCount = message.readUInt8();
    message.checkAtMost("filter count", filterCount, MAX_FILTER_COUNT);
    message.skip(isPadded ? 6 : 0);
    List<FilterSpec> filters = new ArrayList<>();
    for (int i = 0; i < filterCount; i++) {
      int id = message.readUInt16();
      int nameSize = isPadded || id >= 256 ? message.readUInt16() : 0;
      int parameterCount = message.skip(2).readUInt16();
      String name =
          nameSize == 0 ? "" : message.readStructure("filter name", nameSize).readString(1);
      List<Integer> parameters =
          Stream.generate(() -> (int) message.readUInt32()).limit(parameterCount).toList();
      message.skip(isPadded ? parameterCount % 2 * 4 : 0);
      filters.add(new FilterSpec(id, name, parameters));
    }
    return filters;
  }

  /** Returns the parameter at {@code index}, or 0 if the writer omitted it. */
  public int getParameter(int index) {
    return index < parameters.size() ? parameters.get(index) : 0;
  }
}
