package dev.bowyer.sdk.internal.jni;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Path;

/** Defines a copy of {@link JniBridge} for one library, so that libraries can share a JVM. */
final class BridgeLoader extends ClassLoader {
  /** Must match {@code ABI_VERSION} in the {@code bowyer} crate. */
  private static final int ABI_VERSION = 6;

  private final Class<?> bridgeClass;

  private BridgeLoader() throws IOException {
    super(Bridge.class.getClassLoader());
    try (InputStream in = requireNonNull(Bridge.class.getResourceAsStream("JniBridge.class"))) {
      byte[] bytecode = in.readAllBytes();
      bridgeClass = defineClass(null, bytecode, 0, bytecode.length);
    }
  }

  /**
   * Loads a library.
   *
   * @throws LinkageError if the system cannot load it, or it has another ABI version
   */
  static Bridge load(Path library) throws IOException {
    BridgeLoader loader = new BridgeLoader();
    Thread thread = Thread.currentThread();
    ClassLoader contextLoader = thread.getContextClassLoader();
    thread.setContextClassLoader(loader);
    try {
      return (Bridge)
          loader.bridgeClass.getConstructor(String.class).newInstance(library.toString());
    } catch (ReflectiveOperationException e) {
      Throwable cause =
          e instanceof InvocationTargetException invocation ? invocation.getCause() : e;
      throw new LinkageError(requireNonNull(cause).getMessage(), cause);
    } finally {
      thread.setContextClassLoader(contextLoader);
    }
  }

  /**
   * Called by the library's {@code JNI_OnLoad}, which finds this loader as the context class
   * loader. Libraries of every version call it by this name.
   */
  Class<?> bridge(int libraryAbiVersion) {
    if (libraryAbiVersion != ABI_VERSION) {
      throw new LinkageError(
          "it has ABI version %d and the SDK has %d; build both from one version of Bowyer"
              .formatted(libraryAbiVersion, ABI_VERSION));
    }
    return bridgeClass;
  }
}
