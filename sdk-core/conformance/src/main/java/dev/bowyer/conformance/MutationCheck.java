package dev.bowyer.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import org.apache.hadoop.fs.FileUtil;

/**
 * Decodes mutations of the samples in another JVM, which can abort, hang or run out of memory
 * without ending the other tests.
 */
final class MutationCheck {
  private static final int DEFAULT_COUNT = 2000;
  private static final int MIN_DEFAULT_COUNT = 100;
  private static final long MAX_DEFAULT_BYTES = 512 << 20;
  private static final int MAX_LOG_LINES = 30;

  private final MutationPlan plan;
  private final Path directory;
  private final Path log;

  MutationCheck(FormatUnderTest tested, int mutationCount, Duration timeout, long memoryLimit) {
    List<File> samples =
        tested.samples.stream().map(Path::toFile).filter(file -> file.length() > 0).toList();
    this.plan =
        new MutationPlan(
            tested.format,
            new HashMap<>(tested.options),
            samples,
            mutationCount,
            timeout,
            memoryLimit,
            2L * tested.rows.size() + 1000);
    this.directory = tested.directory.resolve("mutations");
    this.log = directory.resolve("output.log");
  }

  /** Returns the mutation count that bounds the decoded bytes for {@code samples}. */
  static int getDefaultCount(List<Path> samples) {
    double meanLength =
        samples.stream().mapToLong(file -> file.toFile().length()).average().orElse(1);
    return (int)
        Math.max(MIN_DEFAULT_COUNT, Math.min(DEFAULT_COUNT, MAX_DEFAULT_BYTES / meanLength));
  }

  void run() throws IOException {
    FileUtil.fullyDelete(directory.toFile());
    Path planFile = Files.createDirectories(directory).resolve(MutationWorker.PLAN_FILE);
    try (var out = new ObjectOutputStream(Files.newOutputStream(planFile))) {
      out.writeObject(plan);
    }
    Process worker =
        new ProcessBuilder(createCommand())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      int exitCode = worker.waitFor();
      if (exitCode != 0) {
        throw createFailure(exitCode);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    } finally {
      worker.destroyForcibly();
    }
  }

  private List<String> createCommand() throws IOException {
    // Spark's class path exceeds the length limit of a Windows command line.
    String classPath = System.getProperty("java.class.path").replace("\\", "\\\\");
    Path argumentFile =
        Files.writeString(
            directory.resolve("class-path.args"),
            "-cp \"" + classPath + "\"",
            Charset.forName(System.getProperty("native.encoding")));
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    // Agents and heap settings are not inherited: a debugger's port is already in use.
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(argument -> argument.matches("(--|-D|-ea|-Xss).*"))
        .forEach(command::add);
    command.addAll(
        List.of(
            "-Xmx" + plan.memoryLimit(),
            "-XX:+IgnoreUnrecognizedVMOptions",
            "-XX:+ExitOnOutOfMemoryError",
            "-XX:TieredStopAtLevel=1",
            "-XX:-CreateCoredumpOnCrash",
            "-XX:ErrorFile=" + directory.resolve("crash.log"),
            "@" + argumentFile,
            MutationWorker.class.getName(),
            directory.toString()));
    return command;
  }

  private AssertionError createFailure(int exitCode) throws IOException {
    String output =
        new String(Files.readAllBytes(log), UTF_8)
            .lines()
            .filter(line -> !line.isBlank())
            .limit(MAX_LOG_LINES)
            .collect(joining("\n  ", "\n  ", "\nThe full output is in " + log + "."));
    File progress = directory.resolve(MutationWorker.PROGRESS_FILE).toFile();
    if (progress.length() < Integer.BYTES) {
      return FormatUnderTest.createFailure(
          "The JVM that decodes mutations did not start:" + output,
          "run the tests in a forked JVM whose java.class.path holds the connector and the kit.");
    }
    Path file = writeMutatedCopy(ByteBuffer.wrap(Files.readAllBytes(progress.toPath())).getInt());
    String problem = "Decoding " + file + " %s:".formatted(describeExitCode(exitCode)) + output;
    return FormatUnderTest.createFailure(problem, getRemedy(exitCode));
  }

  private Path writeMutatedCopy(int index) throws IOException {
    int sampleIndex = plan.getSampleIndex(index);
    Path sample = plan.samples().get(sampleIndex).toPath();
    byte[] original = Files.readAllBytes(sample);
    Mutation mutation = plan.createMutation(index, original.length);
    return FormatUnderTest.writeCopy(
        directory.resolve(mutation.getDirectoryName(sampleIndex)),
        sample,
        mutation.applyTo(original));
  }

  private String describeExitCode(int exitCode) {
    return switch (exitCode) {
      case MutationWorker.EXIT_EXCEPTION -> "failed";
      case MutationWorker.EXIT_TIMEOUT -> "did not end within " + plan.timeout().toSeconds() + " s";
      case MutationWorker.EXIT_MEMORY -> "needs over " + (plan.memoryLimit() >> 20) + " MiB";
      case MutationWorker.EXIT_LEAK -> "leaked Arrow memory";
      default -> "ended the JVM with the exit code " + exitCode;
    };
  }

  private static String getRemedy(int exitCode) {
    return switch (exitCode) {
      case MutationWorker.EXIT_EXCEPTION -> CorruptionChecks.CRASH_REMEDY;
      case MutationWorker.EXIT_TIMEOUT -> QueryWatchdog.REMEDY;
      case MutationWorker.EXIT_MEMORY ->
          "compare each length and count from the file with a maximum before allocating. If valid"
              + " files need this much memory, override getMemoryLimit().";
      case MutationWorker.EXIT_LEAK -> LeakCheck.REMEDY;
      default ->
          "limit each allocation and the depth of recursion. In Rust, a failed allocation or a"
              + " stack overflow aborts the process, and no mode can handle it.";
    };
  }
}
