package dev.bowyer.cli.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.bowyer.parquet.ParquetSource;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.apache.spark.sql.sources.DataSourceRegister;

/** The connectors on the class path and in the jars that {@code --jar} adds. */
final class ConnectorRegistry {
  private final List<URL> addedJars = new ArrayList<>();
  private final List<Connector> connectors;

  /** Loads the connectors, and adds {@code jars} to this thread's context class loader. */
  ConnectorRegistry(List<Path> jars) throws IOException {
    for (Path jar : jars) {
      validateJar(jar);
      addedJars.add(jar.toUri().toURL());
    }
    // Spark finds data sources, and a local executor finds classes, in the context class loader.
    ClassLoader loader =
        new URLClassLoader(addedJars.toArray(URL[]::new), getClass().getClassLoader());
    Thread.currentThread().setContextClassLoader(loader);
    connectors = loadConnectors(loader);
  }

  List<Connector> getConnectors() {
    return connectors;
  }

  Connector getConnector(String format) {
    return connectors.stream()
        .filter(connector -> connector.getName().equalsIgnoreCase(format))
        .findFirst()
        .orElseThrow(() -> createUnknownFormatException(format));
  }

  /** Returns the names of a data source's side-file options. Spark's own sources have none. */
  List<String> getSideFileOptions(Class<?> sourceClass) {
    return connectors.stream()
        .filter(connector -> connector.source().getClass().equals(sourceClass))
        .flatMap(connector -> connector.getSideFileOptions().stream())
        .toList();
  }

  /**
   * Returns the jars that a cluster needs: the added jars, the connectors and the Parquet writer.
   */
  List<String> getJarUrls() {
    URL parquetJar = ParquetSource.class.getProtectionDomain().getCodeSource().getLocation();
    return Stream.of(
            addedJars.stream(),
            connectors.stream().map(Connector::getJarUrl),
            Stream.of(parquetJar))
        .flatMap(urls -> urls)
        .map(URL::toString)
        .distinct()
        .toList();
  }

  String joinFormatNames() {
    return connectors.stream().map(Connector::getName).collect(joining(", "));
  }

  IllegalArgumentException createUnknownFormatException(String format) {
    return new IllegalArgumentException(
        "Cannot find format '%s'. The available connectors are: %s. Add another with --jar."
            .formatted(format, joinFormatNames()));
  }

  private static List<Connector> loadConnectors(ClassLoader loader) {
    return ServiceLoader.load(DataSourceRegister.class, loader).stream()
        .filter(provider -> Connector.isBowyerSource(provider.type()))
        .map(provider -> new Connector(provider.get()))
        .sorted(Comparator.comparing(Connector::getName))
        .toList();
  }

  /** Rejects a file that is not a jar, and a jar whose connector a built-in one would shadow. */
  private static void validateJar(Path jar) throws IOException {
    if (!Files.isRegularFile(jar)) {
      throw new IllegalArgumentException("Invalid --jar " + jar + ": no such file.");
    }
    List<String> sourceClassNames = readSourceClassNames(jar);
    for (Connector builtIn : loadConnectors(ConnectorRegistry.class.getClassLoader())) {
      if (sourceClassNames.contains(builtIn.source().getClass().getName())) {
        throw new IllegalArgumentException(
            "Invalid --jar %s: its format %s is built in. Remove this argument."
                .formatted(jar, builtIn.getName()));
      }
    }
  }

  private static List<String> readSourceClassNames(Path jar) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      ZipEntry entry = zip.getEntry("META-INF/services/" + DataSourceRegister.class.getName());
      return entry == null
          ? List.of()
          : new String(zip.getInputStream(entry).readAllBytes(), UTF_8).lines().toList();
    } catch (ZipException e) {
      throw new IllegalArgumentException("Invalid --jar " + jar + ": the file is not a jar.", e);
    }
  }
}
