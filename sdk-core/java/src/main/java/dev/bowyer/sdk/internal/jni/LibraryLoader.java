package dev.bowyer.sdk.internal.jni;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Finds a library in its jar, and loads it from a private temporary file. The Parquet writer's jar
 * contains this class alone, so it depends on no other class of the SDK.
 */
public final class LibraryLoader {
  /** Loads the extracted library into a class loader. */
  public interface Linker<T> {
    T link(Path library) throws IOException;
  }

  /** The platforms that arrow-c-data supports, named as in the Cargo plugin's output. */
  private static final List<String> PLATFORMS =
      List.of("linux-x86-64", "linux-aarch64", "darwin-x86-64", "darwin-aarch64", "win32-x86-64");

  private LibraryLoader() {}

  public static <T> T load(Class<?> source, String format, Linker<T> linker) {
    String platform = detectPlatform();
    URL library = findLibrary(source, format, platform);
    if (library == null) {
      List<String> available =
          PLATFORMS.stream().filter(p -> findLibrary(source, format, p) != null).toList();
      throw new UnsupportedOperationException(
          "The %s jar has no native library for %s (%s). It holds: %s. %s"
              .formatted(
                  format,
                  platform,
                  getResourceName(format, platform),
                  available.isEmpty() ? "none" : String.join(", ", available),
                  PLATFORMS.contains(platform)
                      ? "Build the jar on that platform, or pack that platform's library into it."
                      : "Run Spark on Linux or macOS with x86-64 or AArch64, or on Windows with"
                          + " x86-64."));
    }
    // Arrow also extracts its library here, so a separate setting for Bowyer would not help.
    Path directory = Path.of(System.getProperty("java.io.tmpdir"));
    try {
      return extractAndLoad(
          library, directory.toAbsolutePath(), System.mapLibraryName(format), linker);
    } catch (IOException | LinkageError e) {
      throw new IllegalStateException(
          ("Cannot load the %s library for %s from %s: %s. If that directory is read-only or mounted"
                  + " noexec, set another with -Djava.io.tmpdir=DIR in"
                  + " spark.driver.extraJavaOptions and spark.executor.extraJavaOptions. If a GLIBC"
                  + " version is missing, build the jar on this system or an older one.")
              .formatted(format, platform, directory, e.getMessage()),
          e);
    }
  }

  private static <T> T extractAndLoad(URL library, Path parent, String name, Linker<T> linker)
      throws IOException {
    Path directory = Files.createTempDirectory(parent, "bowyer");
    Path file = directory.resolve(name);
    try (InputStream in = library.openStream()) {
      Files.copy(in, file);
      return linker.link(file);
    } finally {
      // The file of a loaded library can be deleted, except on Windows.
      if (!Files.exists(file) || file.toFile().delete()) {
        Files.delete(directory);
      }
    }
  }

  private static @Nullable URL findLibrary(Class<?> source, String format, String platform) {
    return source.getResource("/" + getResourceName(format, platform));
  }

  private static String getResourceName(String format, String platform) {
    String pattern =
        platform.startsWith("win32")
            ? "bowyer_%s.dll"
            : platform.startsWith("darwin") ? "libbowyer_%s.dylib" : "libbowyer_%s.so";
    return "META-INF/bowyer/" + format + "/" + platform + "/" + pattern.replace("%s", format);
  }

  private static String detectPlatform() {
    String os = System.getProperty("os.name").toLowerCase(Locale.ROOT);
    String system = os.startsWith("mac") ? "darwin" : os.startsWith("windows") ? "win32" : os;
    return system + "-" + System.getProperty("os.arch").replaceAll("amd64|x86_64", "x86-64");
  }
}
