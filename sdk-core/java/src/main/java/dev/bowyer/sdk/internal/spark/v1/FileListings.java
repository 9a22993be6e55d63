package dev.bowyer.sdk.internal.spark.v1;

import static scala.jdk.javaapi.CollectionConverters.asJava;
import static scala.jdk.javaapi.CollectionConverters.asScala;

import dev.bowyer.sdk.internal.spark.plan.ScanPlanner;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.deploy.SparkHadoopUtil;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.InMemoryFileIndex;
import org.apache.spark.sql.execution.datasources.NoopCache$;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.Map;

/** Lists files by Spark's rules, without its cache. */
final class FileListings {
  private FileListings() {}

  static boolean isGlob(Path path) {
    return SparkHadoopUtil.get().isGlobPath(path);
  }

  /** Lists a directory or a glob. {@code userSchema} gives the types of partition columns. */
  static InMemoryFileIndex listGlob(
      ScanPlanner planner, Path glob, @Nullable StructType userSchema) {
    try {
      FileSystem fileSystem = glob.getFileSystem(planner.hadoopConf());
      Path qualified = fileSystem.makeQualified(glob);
      return list(
          planner,
          asJava(SparkHadoopUtil.get().globPathIfNecessary(fileSystem, qualified)),
          userSchema);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the children of {@code directory}, which need not exist. */
  static List<FileStatus> listChildren(ScanPlanner planner, Path directory) {
    try {
      return List.of(directory.getFileSystem(planner.hadoopConf()).listStatus(directory));
    } catch (FileNotFoundException e) {
      return List.of();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static InMemoryFileIndex list(
      ScanPlanner planner, List<Path> roots, @Nullable StructType userSchema) {
    return list(
        planner.session(),
        roots,
        ScanPlanner.toScalaMap(planner.givenOptions().asCaseSensitiveMap()),
        userSchema);
  }

  static InMemoryFileIndex list(
      SparkSession session,
      List<Path> roots,
      Map<String, String> options,
      @Nullable StructType userSchema) {
    return new InMemoryFileIndex(
        session,
        asScala(roots).toSeq(),
        options,
        Option.apply(userSchema),
        NoopCache$.MODULE$,
        Option.empty(),
        Option.empty());
  }
}
