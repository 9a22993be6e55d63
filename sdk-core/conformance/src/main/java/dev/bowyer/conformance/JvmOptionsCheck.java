package dev.bowyer.conformance;

import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.launcher.JavaModuleOptions;

/** Checks that this JVM has the options that Spark and Arrow need. */
final class JvmOptionsCheck {
  private JvmOptionsCheck() {}

  static void run() {
    Module base = Object.class.getModule();
    Module kit = JvmOptionsCheck.class.getModule();
    if (!base.isOpen("java.nio", kit) || !base.isExported("sun.nio.ch", kit)) {
      throw createFailure("java.nio or sun.nio.ch is not open");
    }
    try (BufferAllocator allocator = new RootAllocator();
        ArrowBuf buffer = allocator.buffer(Long.BYTES)) {
      buffer.setLong(0, 0);
    } catch (RuntimeException | LinkageError e) {
      throw createFailure("Arrow cannot allocate memory: " + ExceptionUtils.getRootCauseMessage(e));
    }
  }

  private static AssertionError createFailure(String cause) {
    return new AssertionError(
        """
        The test JVM lacks the options that spark-submit sets (%s).
        Fix: with Bowyer's parent POM, keep ${spark.jvm.options} in argLine. Otherwise add these \
        options to Maven's argLine, Gradle's jvmArgs or the IDE's run configuration:
        %s\
        """
            .formatted(cause, JavaModuleOptions.defaultModuleOptions()));
  }
}
