package dev.bowyer.sdk.internal.spark.plan;

import static java.util.stream.Collectors.toSet;
import static scala.jdk.javaapi.CollectionConverters.asJava;
import static scala.jdk.javaapi.CollectionConverters.asScala;

import dev.bowyer.sdk.internal.io.FileNames;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.datasources.FileStatusWithMetadata;
import org.apache.spark.sql.execution.datasources.PartitioningAwareFileIndex;
import scala.collection.immutable.Seq;

/** Rejects listings from which Spark's file sources would silently return wrong or too few rows. */
public final class ListingValidator {
  public static final String RECURSIVE_OPTION = "recursiveFileLookup";

  private final ScanPlanner planner;

  public ListingValidator(ScanPlanner planner) {
    this.planner = planner;
  }

  /** Rejects data files that Spark lists but does not read, unless the user chose that. */
  public void validateNoSkippedFiles(PartitioningAwareFileIndex index) {
    if (index.leafFiles().isEmpty()) {
      asJava(index.rootPaths()).forEach(this::validateNotHidden);
    }
    Optional<Path> skipped = findSkippedFiles(index).min(Path::compareTo);
    if (skipped.isPresent()) {
      throw createSkippedFileError(skipped.get());
    }
  }

  /** Returns the data files that Spark lists but does not read, unless the user chose that. */
  public Stream<Path> findSkippedFiles(PartitioningAwareFileIndex index) {
    if (planner.givenOptions().containsKey(RECURSIVE_OPTION)) {
      return Stream.empty();
    }
    Seq<Expression> noFilters = asScala(List.<Expression>of()).toSeq();
    Set<Path> selected =
        asJava(index.listFiles(noFilters, noFilters)).stream()
            .flatMap(directory -> asJava(directory.files()).stream())
            .map(FileStatusWithMetadata::getPath)
            .collect(toSet());
    return getDataFiles(index).filter(file -> !selected.contains(file));
  }

  /** Returns the files at any depth that are not hidden, empty or excluded by an option. */
  public static Stream<Path> getDataFiles(PartitioningAwareFileIndex index) {
    return asJava(index.leafFiles()).values().stream()
        .filter(file -> file.getLen() > 0 && index.matchPathPattern(file))
        .map(FileStatus::getPath)
        .filter(file -> !FileNames.isHidden(file.getName()));
  }

  public static IllegalArgumentException createSkippedFileError(Path file) {
    return new IllegalArgumentException(
        ("%s would be skipped, because it is in a subdirectory that is not a name=value partition,"
                + " or beside partition directories. Set the option recursiveFileLookup=true to read the"
                + " files of all subdirectories (without partition columns), or"
                + " recursiveFileLookup=false to skip such files.")
            .formatted(file));
  }

  /** Throws Spark's {@code PATH_NOT_FOUND} if {@code path}, which is not a glob, is missing. */
  public void validateExists(Path path, String hint) {
    try {
      if (!path.getFileSystem(planner.hadoopConf()).exists(path)) {
        throw new AnalysisException(
            "PATH_NOT_FOUND", ScanPlanner.toScalaMap(Map.of("path", path + hint)));
      }
    } catch (IOException | AnalysisException e) {
      throw ExceptionUtils.asRuntimeException(e);
    }
  }

  /** Rejects a path that names a non-empty file which Spark would skip because of its name. */
  public void validateNotHidden(Path root) {
    if (!FileNames.isHidden(root.getName())) {
      return;
    }
    try {
      FileStatus status = root.getFileSystem(planner.hadoopConf()).getFileStatus(root);
      if (status.isFile() && status.getLen() > 0) {
        throw new IllegalArgumentException(
            "Cannot read %s: Spark skips files whose names start with _ or a dot. Rename it."
                .formatted(root));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
