package dev.bowyer.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** The command line, which runs the selected benchmarks and writes the report. */
@Command(
    name = "benchmarks/run",
    description = "Measures Bowyer against other readers, and checks that their results agree.",
    showDefaultValues = true)
public final class Main implements Callable<Integer> {
  @Parameters(paramLabel = "BENCHMARK", description = "The benchmarks to run; all by default.")
  private List<String> selectedNames = new ArrayList<>();

  @Option(names = "--scale", description = "Multiplies each input's size; 1 is 40 million words.")
  private double scale = 1;

  @Option(names = "--seed", description = "The random seed of the inputs.")
  private long seed = 1;

  @Option(names = "--labels", description = "The label count of a flight, up to 254.")
  private int labelCount = 64;

  @Option(names = "--jvms", description = "The number of JVMs per reader. The median is reported.")
  private int jvmCount = 1;

  @Option(names = "--targets", description = "Runs only the comparisons that have a target.")
  private boolean isTargetRequired;

  @Option(names = "--skip-noop", description = "Omits the writes to the noop sink.")
  private boolean skipsNoop;

  @Option(names = "--prepare", description = "Builds and generates the inputs, and then exits.")
  private boolean isPrepareOnly;

  @Option(names = "--skip-build", description = "Reuses the jars and wheels of an earlier run.")
  private boolean reusesBuilds;

  @Option(names = "--list", description = "Lists the benchmark names.")
  private boolean isListRequested;

  @Option(names = "--help", usageHelp = true, description = "Shows this help.")
  boolean isHelpRequested;

  private Main() {}

  /** Exits with 1 if a reader failed or results differ. A missed target is only reported. */
  public static void main(String[] args) {
    System.exit(new CommandLine(new Main()).execute(args));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    List<String> availableNames =
        BenchmarkCatalog.getComparisons().stream()
            .map(Comparison::benchmarkName)
            .distinct()
            .toList();
    if (isListRequested) {
      availableNames.forEach(System.out::println);
      return 0;
    }
    validateArguments(availableNames);
    List<Comparison> comparisons =
        BenchmarkCatalog.getComparisons().stream()
            .filter(comparison ->
                selectedNames.isEmpty() || selectedNames.contains(comparison.benchmarkName()))
            .filter(comparison -> !isTargetRequired || comparison.minimum() != null)
            .map(comparison -> skipsNoop ? comparison.withoutNoopSink() : comparison)
            .toList();
    BenchmarkConfig config =
        new BenchmarkConfig(System.getenv("BOWYER_BENCHMARKS"), scale, seed, labelCount);

    WorkerLauncher launcher = new WorkerLauncher(config, comparisons);
    launcher.prepare(reusesBuilds);
    if (isPrepareOnly) {
      return 0;
    }
    BenchmarkReport report = new BenchmarkReport(comparisons, launcher.measure(jvmCount));

    System.out.println("\n" + report.toMarkdown());
    Files.writeString(config.resolvePath("target/results.md"), report.toMarkdown());
    Files.writeString(config.resolvePath("target/results.json"), report.toJson());
    Files.writeString(
        config.resolvePath("target/results.svg"), RatioChart.renderSvg(report.getRatioRows()));
    System.err.println("Wrote " + config.resolvePath("target/results.{md,json,svg}"));
    return report.findErrors().isEmpty() ? 0 : 1;
  }

  private void validateArguments(List<String> availableNames) {
    for (String name : selectedNames) {
      checkArgument(
          availableNames.contains(name),
          "BENCHMARK",
          name,
          "one of " + String.join(", ", availableNames));
    }
    checkArgument(scale > 0, "--scale", scale, "a positive number");
    checkArgument(jvmCount > 0, "--jvms", jvmCount, "a positive integer");
  }

  private void checkArgument(boolean isValid, String name, Object value, String expected) {
    if (!isValid) {
      throw new ParameterException(
          new CommandLine(this), "Invalid %s: %s. Expected %s.".formatted(name, value, expected));
    }
  }
}
