package dev.bowyer.cli.core;

import static java.util.stream.Collectors.toMap;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.DataSource;
import org.jspecify.annotations.Nullable;

/** Provides a {@link Subcommand} with Spark, the read options, inputs and outputs. */
public final class CommandContext {
  private final CommonArguments arguments;
  private final Terminal terminal;
  private final ConnectorRegistry registry;
  private final EmbeddedSpark spark;

  CommandContext(CommonArguments arguments, Terminal terminal) throws IOException {
    this.arguments = arguments;
    this.terminal = terminal;
    this.registry = new ConnectorRegistry(arguments.jars);
    this.spark = new EmbeddedSpark(arguments.master, arguments.sparkProperties, registry);
  }

  /** Returns the session. The first call starts Spark. */
  public SparkSession getSparkSession() {
    return spark.getSession();
  }

  /** Returns the Hadoop configuration of the session. */
  public Configuration getHadoopConfiguration() {
    return getSparkSession().sparkContext().hadoopConfiguration();
  }

  /** Returns whether the executors run on this machine, and so share its file system. */
  public boolean isLocal() {
    return spark.isLocal();
  }

  /** Returns a mutable copy of the {@code -o} options. Its keys are case-insensitive. */
  public Map<String, String> copyReadOptions() {
    Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    options.putAll(arguments.readOptions);
    return options;
  }

  /**
   * Resolves input paths and their format.
   *
   * @param paths files, directories, globs or URIs
   * @param format the name of a data source, or null to detect it from the files
   * @throws IllegalArgumentException if a path matches nothing, or the format is unknown
   */
  public InputSource resolveInput(List<String> paths, @Nullable String format) throws IOException {
    List<FileStatus> roots = new ArrayList<>();
    for (String path : paths) {
      roots.addAll(HadoopPaths.expandInputPath(path, getHadoopConfiguration()));
    }
    String resolvedFormat =
        format != null
            ? format
            : new FormatDetector(registry, getHadoopConfiguration()).detectFormat(roots);
    Map<String, String> options = copyReadOptions();
    Map<String, String> sideFiles =
        registry.getSideFileOptions(findSourceClass(resolvedFormat)).stream()
            .filter(options::containsKey)
            .collect(toMap(name -> name, options::get));
    return new InputSource(getSparkSession(), resolvedFormat, roots, sideFiles);
  }

  /** Prints a line to standard output, with control characters escaped. */
  public void printLine(String line) {
    terminal.printLine(line);
  }

  Terminal getTerminal() {
    return terminal;
  }

  ConnectorRegistry getRegistry() {
    return registry;
  }

  private Class<?> findSourceClass(String format) {
    try {
      return DataSource.lookupDataSource(format, getSparkSession().sessionState().conf());
    } catch (Exception e) {
      // Scala does not declare checked exceptions, so a catch clause cannot name this one.
      if (e instanceof ClassNotFoundException) {
        throw registry.createUnknownFormatException(format);
      }
      throw e;
    }
  }
}
