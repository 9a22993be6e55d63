package dev.bowyer.sdk;

import dev.bowyer.sdk.internal.io.FileNames;
import dev.bowyer.sdk.internal.io.FileOpener;
import dev.bowyer.sdk.internal.io.HadoopInput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** Lists and decompresses files as a source does, for tools that detect a file's format. */
public final class InputFiles {
  /**
   * The arguments of {@link BowyerSource#recognises} for one file.
   *
   * @param name the file name without a compression suffix
   * @param bytes up to the first 64 KiB, decompressed
   * @param archiveReason if the name is that of an archive, why the file is a bad file unless a
   *     format recognizes it
   */
  @SuppressWarnings("ArrayRecordComponent") // It is passed on as an array, and never compared.
  public record Head(String name, byte[] bytes, Optional<String> archiveReason) {}

  private InputFiles() {}

  /** Returns whether listings skip this file or directory because of its name. */
  public static boolean isHidden(Path path) {
    return FileNames.isHidden(path.getName());
  }

  /** Returns a glob that matches only {@code path}. Spark interprets every input path as a glob. */
  public static String escapeGlob(Path path) {
    return path.toString().replaceAll("[\\\\*?\\[\\]{}]", "\\\\$0");
  }

  /** Returns up to {@code maxCount} files from {@code roots} and all their subdirectories. */
  public static List<FileStatus> list(
      Configuration hadoopConf, List<FileStatus> roots, int maxCount) throws IOException {
    List<FileStatus> files = new ArrayList<>();
    for (FileStatus root : roots) {
      if (files.size() == maxCount) {
        break;
      }
      Path path = root.getPath();
      if (root.isDirectory()) {
        FileStatus[] children =
            path.getFileSystem(hadoopConf).listStatus(path, child -> !isHidden(child));
        files.addAll(
            list(hadoopConf, Stream.of(children).sorted().toList(), maxCount - files.size()));
      } else if (!isHidden(path)) {
        files.add(root);
      }
    }
    return files;
  }

  /**
   * Reads the start of a file.
   *
   * @throws BadFileException if none of the file can be decompressed
   */
  public static Head readHead(Configuration hadoopConf, FileStatus file) throws IOException {
    try (HadoopInput input =
        new FileOpener(hadoopConf, () -> {}).open(file.getPath(), file.getLen())) {
      byte[] bytes = input.readHead();
      Optional<String> error = input.getDecompressionError().filter(reason -> bytes.length == 0);
      if (error.isPresent()) {
        throw new BadFileException(error.get());
      }
      return new Head(input.name(), bytes, FileNames.describeArchive(input.name()));
    }
  }
}
