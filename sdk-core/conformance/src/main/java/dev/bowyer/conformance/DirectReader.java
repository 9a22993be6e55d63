package dev.bowyer.conformance;

import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.jspecify.annotations.Nullable;

/**
 * Runs a connector's decoder on bytes in memory, without Spark. It calls the SDK's public API by
 * reflection, because each connector's jar has the SDK in a package of its own.
 */
final class DirectReader {
  private final DataSourceRegister source;
  private final String sdkPackage;
  private final Object options;
  private final Map<String, Method> methods = new ConcurrentHashMap<>();

  /** A file's path and content. {@code onRead} runs whenever the decoder reads from it. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  record MemoryFile(Path path, byte[] content, Runnable onRead) {
    static MemoryFile load(Path path) throws IOException {
      return new MemoryFile(path, Files.readAllBytes(path), () -> {});
    }
  }

  DirectReader(String format, Map<String, String> values) throws Exception {
    source = findSource(format);
    sdkPackage = findMethod(source.getClass(), "reader", 1).getParameterTypes()[0].getPackageName();
    options = construct("Options", values, readSideFiles(values));
  }

  /** Returns the registered source whose short name is {@code format}. */
  static DataSourceRegister findSource(String format) {
    for (DataSourceRegister source : ServiceLoader.load(DataSourceRegister.class)) {
      if (source.shortName().equalsIgnoreCase(format)
          || source.getClass().getName().equals(format)) {
        return source;
      }
    }
    throw FormatUnderTest.createFailure(
        "No source on the class path has the short name " + format + ".",
        "return the source's short name from format(), and name its class in META-INF/services/"
            + DataSourceRegister.class.getName());
  }

  /** Returns by how many bytes a Rust decoder's heap has grown since the first call. */
  long getNativeBytes() {
    try {
      return (long) call("BowyerSource", source, "nativeBytes");
    } catch (Exception e) {
      throw new IllegalStateException("Cannot call nativeBytes on " + source.getClass(), e);
    }
  }

  /** Returns the names of the format's own options. */
  List<String> getOptionNames() throws Exception {
    List<String> names = new ArrayList<>();
    for (Object option : (List<?>) call("BowyerSource", source, "options")) {
      names.add((String) call("Option", option, "name"));
    }
    return names;
  }

  /** Returns whether the schema depends only on the options. */
  boolean hasFixedSchema() throws Exception {
    try (AutoCloseable reader = createReader()) {
      return ((Optional<?>) call("FormatReader", reader, "schema")).isPresent();
    }
  }

  /** Returns the schema of {@code file}, or nothing if it lacks the selected table. */
  Optional<Schema> readSchema(MemoryFile file) throws Exception {
    try (AutoCloseable reader = createReader()) {
      return readSchema(reader, createInput(file));
    }
  }

  /**
   * Decodes every column of {@code file} with a new reader, and ignores bad records and bad files.
   *
   * @param onBatch receives each batch's row count, and returns whether to continue
   * @throws Exception if the decoder throws one that would fail a query in every mode
   */
  void read(MemoryFile file, int batchSize, BufferAllocator allocator, IntPredicate onBatch)
      throws Exception {
    try (AutoCloseable reader = createReader()) {
      Object input = createInput(file);
      Optional<Schema> schema = readSchema(reader, input);
      if (schema.isEmpty()) {
        return;
      }
      List<String> columns = schema.get().getFields().stream().map(Field::getName).toList();
      AtomicBoolean hasBadRecords = new AtomicBoolean();
      Object report = createReport(hasBadRecords);
      Object request =
          construct(
              "ReadRequest",
              input,
              0L,
              Long.MAX_VALUE,
              columns,
              Map.of(),
              batchSize,
              allocator,
              report);
      try (AutoCloseable task = (AutoCloseable) call("FormatReader", reader, "open", request)) {
        while (callNullable("ReadTask", task, "next") instanceof VectorSchemaRoot batch
            && onBatch.test(batch.getRowCount())) {
          hasBadRecords.set(false);
        }
      }
    } catch (RuntimeException e) {
      if (!hasSdkClass(e, "BadFileException")) {
        throw e;
      }
    }
  }

  private AutoCloseable createReader() throws Exception {
    return (AutoCloseable) call("BowyerSource", source, "reader", options);
  }

  private Optional<Schema> readSchema(Object reader, Object input) throws Exception {
    try {
      return Optional.of((Schema) call("FormatReader", reader, "schema", input));
    } catch (RuntimeException e) {
      if (hasSdkClass(e, "MissingTableException")) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private Map<String, Object> readSideFiles(Map<String, String> values) throws Exception {
    Map<String, String> caseInsensitive = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    caseInsensitive.putAll(values);
    Map<String, Object> sideFiles = new HashMap<>();
    for (Object option : (List<?>) call("BowyerSource", source, "options")) {
      String name = (String) call("Option", option, "name");
      String value = caseInsensitive.get(name);
      if (value != null && (boolean) call("Option", option, "isSideFile")) {
        Path path = value.startsWith("file:") ? Path.of(URI.create(value)) : Path.of(value);
        sideFiles.put(name, construct("SideFile", value, Files.readAllBytes(path)));
      }
    }
    return sideFiles;
  }

  private Object createInput(MemoryFile file) throws ClassNotFoundException {
    return implement(
        "Input",
        (proxy, method, arguments) ->
            switch (method.getName()) {
              case "path" -> "file:" + file.path().toUri().getPath();
              case "length" -> (long) file.content().length;
              case "read" -> copyBytes(file, (long) arguments[0], (ByteBuffer) arguments[1]);
              default -> InvocationHandler.invokeDefault(proxy, method, arguments);
            });
  }

  private static int copyBytes(MemoryFile file, long position, ByteBuffer target) {
    file.onRead().run();
    int start = (int) Math.min(position, file.content().length);
    int length = Math.min(target.remaining(), file.content().length - start);
    target.put(file.content(), start, length);
    return length;
  }

  private Object createReport(AtomicBoolean hasBadRecords) throws ClassNotFoundException {
    return implement(
        "Report",
        (proxy, method, arguments) -> {
          if (method.getName().equals("badRecord")) {
            hasBadRecords.set(true);
          }
          return method.getName().equals("wantsBatch") ? hasBadRecords.get() : null;
        });
  }

  @SuppressWarnings("ReferenceEquality") // A proxy equals only itself.
  private Object implement(String interfaceName, InvocationHandler handler)
      throws ClassNotFoundException {
    Class<?> type = loadClass(interfaceName);
    Object identity = new Object();
    return Proxy.newProxyInstance(
        type.getClassLoader(),
        new Class<?>[] {type},
        (proxy, method, arguments) -> {
          if (method.getDeclaringClass() != Object.class) {
            return handler.invoke(proxy, method, arguments);
          }
          return method.getName().equals("equals")
              ? proxy == arguments[0]
              : method.invoke(identity, arguments);
        });
  }

  private Object construct(String className, Object... arguments) throws Exception {
    return Stream.of(loadClass(className).getConstructors())
        .filter(constructor -> constructor.getParameterCount() == arguments.length)
        .findFirst()
        .orElseThrow()
        .newInstance(arguments);
  }

  private Object call(String className, Object target, String name, Object... arguments)
      throws Exception {
    return Objects.requireNonNull(callNullable(className, target, name, arguments), name);
  }

  private @Nullable Object callNullable(
      String className, Object target, String name, Object... arguments) throws Exception {
    Class<?> type = loadClass(className);
    Method method =
        methods.computeIfAbsent(
            className + "." + name + arguments.length,
            key -> findMethod(type, name, arguments.length));
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof Exception cause ? cause : e;
    }
  }

  private boolean hasSdkClass(Exception exception, String name) {
    return exception.getClass().getName().equals(sdkPackage + "." + name);
  }

  private Class<?> loadClass(String name) throws ClassNotFoundException {
    return source.getClass().getClassLoader().loadClass(sdkPackage + "." + name);
  }

  private static Method findMethod(Class<?> type, String name, int parameterCount) {
    return Stream.of(type.getMethods())
        .filter(method -> method.getName().equals(name))
        .filter(method -> method.getParameterCount() == parameterCount)
        .findFirst()
        .orElseThrow(() -> new IllegalStateException(type + " has no public method " + name));
  }
}
