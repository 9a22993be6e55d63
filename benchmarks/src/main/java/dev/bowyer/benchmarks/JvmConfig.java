package dev.bowyer.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The configuration of one {@code spark-submit} launch with the packaged format jars. Readers with
 * equal configurations share a JVM.
 *
 * @param pythonModules modules in {@code benchmarks/python}, whose {@code register(spark)} adds
 *     data sources
 */
record JvmConfig(
    String name,
    int coreCount,
    boolean hasFixedHeap,
    List<String> pythonModules,
    DependencyBuilder dependencyBuilder) {
  /** The size of a {@linkplain #withFixedHeap fixed heap}. */
  static final long FIXED_HEAP_BYTES = 1L << 30;

  /** Builds a JVM's dependencies other than the format jars, once per run. */
  @FunctionalInterface
  interface DependencyBuilder {
    /** Returns jars for {@code --jars}, and directories for {@code PYTHONPATH}. */
    List<Path> build(BenchmarkConfig config) throws IOException;
  }

  static JvmConfig named(String name) {
    return new JvmConfig(name, 2, false, List.of(), config -> List.of());
  }

  JvmConfig withCoreCount(int coreCount) {
    return new JvmConfig(name, coreCount, hasFixedHeap, pythonModules, dependencyBuilder);
  }

  /** Fixes the heap size and pre-touches the heap, so that off-heap memory can be measured. */
  JvmConfig withFixedHeap() {
    return new JvmConfig(name, coreCount, true, pythonModules, dependencyBuilder);
  }

  /** Adds {@code module} to the Python modules. */
  JvmConfig withPythonModule(String module) {
    List<String> modules = Stream.concat(pythonModules.stream(), Stream.of(module)).toList();
    return new JvmConfig(name, coreCount, hasFixedHeap, modules, dependencyBuilder);
  }

  JvmConfig withDependencies(DependencyBuilder dependencyBuilder) {
    return new JvmConfig(name, coreCount, hasFixedHeap, pythonModules, dependencyBuilder);
  }

  /** Returns a process that runs the {@link Worker.Job} in {@code jobFile}. */
  ProcessBuilder createProcess(BenchmarkConfig config, List<Path> dependencies, Path jobFile) {
    String harnessJar = config.resolvePath("target/bowyer-benchmarks.jar").toString();
    // Set by spark-submit: the format jars and the harness jar.
    List<String> jars = new ArrayList<>(List.of(System.getProperty("spark.jars")));
    List<String> pythonPath = new ArrayList<>(List.of(config.resolvePath("python").toString()));
    for (Path dependency : dependencies) {
      (dependency.toString().endsWith(".jar") ? jars : pythonPath).add(dependency.toString());
    }

    List<String> command = new ArrayList<>(List.of("spark-submit"));
    command.addAll(
        List.of("--master", "local[" + coreCount + "]", "--jars", String.join(",", jars)));
    if (hasFixedHeap) {
      String heapSize = (FIXED_HEAP_BYTES >> 20) + "m";
      command.addAll(List.of("--driver-memory", heapSize));
      command.addAll(List.of("--driver-java-options", "-Xms" + heapSize + " -XX:+AlwaysPreTouch"));
    }
    command.addAll(
        pythonModules.isEmpty()
            ? List.of("--class", Worker.class.getName(), harnessJar)
            : List.of(config.resolvePath("python/run_worker.py").toString()));
    command.addAll(pythonModules);
    command.add(jobFile.toString());

    ProcessBuilder process = new ProcessBuilder(command).inheritIO();
    process.environment().put("PYTHONPATH", String.join(":", pythonPath));
    return process;
  }
}
