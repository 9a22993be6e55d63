package dev.bowyer.cli.core;

import dev.bowyer.sdk.BowyerSource;
import dev.bowyer.sdk.InputFiles;
import java.net.URL;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.ClassUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.spark.sql.sources.DataSourceRegister;

/**
 * A {@link BowyerSource}, called by reflection because each connector jar has its own relocated
 * copy of the SDK. Every method that is called here must exist in SDK 0.1.0.
 */
record Connector(DataSourceRegister source) {
  /** A column, option or counter of a format. */
  record Declaration(String name, String description) {}

  static boolean isBowyerSource(Class<?> sourceClass) {
    return ClassUtils.getAllSuperclasses(sourceClass).stream()
        .anyMatch(type -> type.getSimpleName().equals(BowyerSource.class.getSimpleName()));
  }

  String getName() {
    return source.shortName();
  }

  URL getJarUrl() {
    return source.getClass().getProtectionDomain().getCodeSource().getLocation();
  }

  boolean recognisesFile(InputFiles.Head head) {
    return (Boolean) invokeMethod(source, "recognises", head.name(), head.bytes());
  }

  List<Declaration> getOptions() {
    return streamDeclarations("options").map(Connector::describeOption).toList();
  }

  List<Declaration> getCommonOptions() {
    return streamDeclarations("commonOptions").map(Connector::describeOption).toList();
  }

  List<String> getSideFileOptions() {
    return streamDeclarations("options")
        .filter(option -> (Boolean) invokeMethod(option, "isSideFile"))
        .map(option -> getString(option, "name"))
        .toList();
  }

  List<Declaration> getCommonCounters() {
    return BowyerSource.commonCounters().stream()
        .map(counter -> new Declaration(counter.name(), counter.description()))
        .toList();
  }

  List<Declaration> getCounters() {
    return streamDeclarations("counters")
        .map(counter ->
            new Declaration(getString(counter, "name"), getString(counter, "description")))
        .toList();
  }

  private Stream<?> streamDeclarations(String methodName) {
    return ((List<?>) invokeMethod(source, methodName)).stream();
  }

  private static Declaration describeOption(Object option) {
    Optional<?> defaultValue = (Optional<?>) invokeMethod(option, "defaultValue");
    return new Declaration(
        getString(option, "name"),
        "%s Expected: %s.%s"
            .formatted(
                getString(option, "description"),
                getString(option, "expected"),
                defaultValue.map(value -> " Default: " + value + ".").orElse("")));
  }

  private static String getString(Object target, String methodName) {
    return (String) invokeMethod(target, methodName);
  }

  private static Object invokeMethod(Object target, String methodName, Object... arguments) {
    try {
      return MethodUtils.invokeMethod(target, methodName, arguments);
    } catch (ReflectiveOperationException e) {
      throw ExceptionUtils.asRuntimeException(e);
    }
  }
}
