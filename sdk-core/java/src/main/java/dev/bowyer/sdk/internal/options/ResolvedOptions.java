package dev.bowyer.sdk.internal.options;

import dev.bowyer.sdk.Option;
import dev.bowyer.sdk.Options;
import dev.bowyer.sdk.SideFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * A user's options, validated on the driver and with their side files read.
 *
 * @param fingerprint the values of the declared options, in a canonical order
 * @param sideFileDigests the SHA-256 of each side file, by option name
 */
public record ResolvedOptions(
    Options options, CommonOptions common, String fingerprint, Map<String, String> sideFileDigests)
    implements Serializable {
  private static final int MAX_SIDE_FILE_BYTES = 16 << 20;

  /**
   * Validates the {@code given} options and reads their side files.
   *
   * @throws IllegalArgumentException if an option is misspelled or has an invalid value
   */
  public static ResolvedOptions resolve(
      List<Option<?>> formatOptions,
      Map<String, String> given,
      String defaultCorruptColumn,
      Configuration hadoopConf) {
    List<Option<?>> declared =
        Stream.concat(formatOptions.stream(), CommonOptions.getDeclarations(formatOptions).stream())
            .toList();
    OptionNameValidator.validateNames(given.keySet(), declared.stream().map(Option::name).toList());

    Map<String, String> caseInsensitive = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    caseInsensitive.putAll(given);
    // Only declared options are sent to the tasks this way: the others may be credentials.
    Map<String, String> values = new TreeMap<>();
    Map<String, SideFile> sideFiles = new HashMap<>();
    Map<String, String> digests = new HashMap<>();
    for (Option<?> option : declared) {
      String value = caseInsensitive.get(option.name());
      if (value != null) {
        values.put(option.name(), value);
        if (option.isSideFile()) {
          byte[] content = readSideFile(option.name(), value, hadoopConf);
          sideFiles.put(option.name(), new SideFile(value, content));
          digests.put(option.name(), DigestUtils.sha256Hex(content));
        }
      }
    }
    Options options = new Options(values, sideFiles);
    declared.forEach(options::find);
    return new ResolvedOptions(
        options,
        CommonOptions.parse(options, declared, defaultCorruptColumn),
        values.toString(),
        digests);
  }

  private static byte[] readSideFile(String option, String value, Configuration hadoopConf) {
    byte[] content;
    try {
      Path path = new Path(value);
      try (InputStream in = path.getFileSystem(hadoopConf).open(path)) {
        content = in.readNBytes(MAX_SIDE_FILE_BYTES + 1);
      }
    } catch (IOException | IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "Option %s names '%s', which cannot be read: %s".formatted(option, value, e.getMessage()),
          e);
    }
    if (content.length > MAX_SIDE_FILE_BYTES) {
      throw new IllegalArgumentException(
          "Option %s names '%s', which is over the limit of 16 MiB. Check the path."
              .formatted(option, value));
    }
    return content;
  }
}
