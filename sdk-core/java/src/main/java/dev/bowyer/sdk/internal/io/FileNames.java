package dev.bowyer.sdk.internal.io;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Classifies files by name. */
public final class FileNames {
  private static final Pattern ARCHIVE_SUFFIX =
      Pattern.compile("\\.(zip|tar|tgz|tbz2|txz|7z|rar)$", Pattern.CASE_INSENSITIVE);

  private FileNames() {}

  /** Returns whether Spark's listings skip a file or directory with this name. */
  public static boolean isHidden(String name) {
    return name.startsWith(".")
        || (name.startsWith("_") && !name.contains("="))
        || name.endsWith("._COPYING_");
  }

  /**
   * Returns the bad-file reason for an archive, or nothing for any other file.
   *
   * @param name the file name without a compression suffix
   */
  public static Optional<String> describeArchive(String name) {
    Matcher suffix = ARCHIVE_SUFFIX.matcher(name);
    return suffix.find()
        ? Optional.of(
            "it is a %s archive. Extract its files, which may be compressed individually"
                .formatted(suffix.group()))
        : Optional.empty();
  }
}
