package dev.bowyer.hdf5.filter;

import dev.bowyer.hdf5.file.FilterSpec;
import dev.bowyer.sdk.BadFileException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The supported filters, with the identifiers that the HDF Group registered. */
public enum FilterType {
  DEFLATE(1, "deflate"),
  SHUFFLE(2, "shuffle"),
  FLETCHER32(3, "fletcher32"),
  NBIT(5, "n-bit"),
  SCALE_OFFSET(6, "scale-offset"),
  LZF(32000, "lzf"),
  BLOSC(32001, "blosc"),
  LZ4(32004, "lz4"),
  BITSHUFFLE(32008, "bitshuffle"),
  ZSTD(32015, "zstd");

  private static final Map<Integer, FilterType> TYPES_BY_ID =
      Arrays.stream(values()).collect(Collectors.toMap(type -> type.id, type -> type));
  private static final Map<Integer, String> UNSUPPORTED_NAMES_BY_ID =
      Map.of(
          4, "szip", 305, "lzo", 307, "bzip2", 32013, "zfp", 32017, "sz", 32024, "sz3", 32026,
          "blosc2");

  private final int id;
  private final String displayName;

  FilterType(int id, String displayName) {
    this.id = id;
    this.displayName = displayName;
  }

  /** Returns the user-visible name of a supported or unsupported filter. */
  public static String getDisplayName(FilterSpec spec) {
    FilterType type = TYPES_BY_ID.get(spec.id());
    if (type != null) {
      return type.displayName;
    }
    String suffix = spec.storedName().isEmpty() ? "" : " (" + spec.storedName() + ")";
    return UNSUPPORTED_NAMES_BY_ID.getOrDefault(spec.id(), "number " + spec.id() + suffix);
  }

  /** Throws a {@link BadFileException} that names the first unsupported filter, if there is one. */
  public static void checkSupported(List<FilterSpec> filters) {
    filters.forEach(FilterType::of);
  }

  static FilterType of(FilterSpec spec) {
    FilterType type = TYPES_BY_ID.get(spec.id());
    if (type == null) {
      throw new BadFileException(
          "Filter %s is not supported. Rewrite the dataset with another filter using h5repack."
              .formatted(getDisplayName(spec)));
    }
    return type;
  }
}
