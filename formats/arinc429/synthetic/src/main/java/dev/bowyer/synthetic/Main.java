package dev.bowyer.synthetic;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The command line of {@link SyntheticFlight}. Each setting is a {@code KEY=VALUE} argument. */
@Command(
    name = "java -jar bowyer-synthetic-flights.jar",
    description = "Writes a synthetic ARINC 429 recording.",
    abbreviateSynopsis = true,
    sortOptions = false)
@SuppressWarnings("NullAway.Init") // Picocli initializes the annotated fields.
public final class Main implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Parameters(paramLabel = "FILE", description = "The recording to write.")
  Path outputFile;

  @Option(names = "icd", paramLabel = "FILE", description = "Also writes the ICD to this file.")
  @Nullable Path icdFile;

  @Option(names = "definitions", paramLabel = "N", description = "Pads the ICD to N rows.")
  Optional<Integer> definitionCount = Optional.empty();

  @Option(names = "seed", paramLabel = "N", description = "The random seed. Default: 1.")
  Optional<Long> seed = Optional.empty();

  @Option(names = "words", paramLabel = "N", description = "The word count. Default: 108000.")
  Optional<Long> wordCount = Optional.empty();

  @Option(
      names = "labels",
      paramLabel = "N",
      description = "The label count, from 1 to 254. Default: 64.")
  Optional<Integer> labelCount = Optional.empty();

  @Option(
      names = "container",
      paramLabel = "NAME",
      description = "${COMPLETION-CANDIDATES}. Default: CHAPTER10.")
  Optional<Container> container = Optional.empty();

  @Option(
      names = "wordsPerPacket",
      paramLabel = "N",
      description = "The maximum word count of a packet. Default: 256.")
  Optional<Integer> wordsPerPacket = Optional.empty();

  @Option(
      names = "otherPacketFraction",
      paramLabel = "FRACTION",
      description = "The fraction of bytes in video packets. Default: 0.")
  Optional<Double> videoFraction = Optional.empty();

  @Option(
      names = "corruptFraction",
      paramLabel = "FRACTION",
      description = "The probability that an ARINC 429 packet is corrupt. Default: 0.")
  Optional<Double> corruptionProbability = Optional.empty();

  @Option(
      names = "dateForm",
      paramLabel = "NAME",
      description = "${COMPLETION-CANDIDATES}. Default: DATED.")
  Optional<DateForm> dateForm = Optional.empty();

  @Option(names = "--help", usageHelp = true, description = "Shows this help.")
  boolean isHelpRequested;

  private Main() {}

  /** Writes the requested files. The exit code is 2 if an argument is invalid. */
  public static void main(String[] args) {
    System.exit(createCommandLine().execute(args));
  }

  static CommandLine createCommandLine() {
    return new CommandLine(new Main()).setCaseInsensitiveEnumValuesAllowed(true);
  }

  @Override
  public Integer call() throws IOException {
    SyntheticFlight flight = new SyntheticFlight();
    try {
      definitionCount.ifPresent(flight::definitions);
      seed.ifPresent(flight::seed);
      wordCount.ifPresent(flight::words);
      labelCount.ifPresent(flight::labels);
      container.ifPresent(flight::container);
      wordsPerPacket.ifPresent(flight::wordsPerPacket);
      videoFraction.ifPresent(flight::otherPacketFraction);
      corruptionProbability.ifPresent(flight::corruptFraction);
      dateForm.ifPresent(flight::dateForm);
      flight.write(outputFile);
    } catch (IllegalArgumentException e) {
      throw new ParameterException(spec.commandLine(), e.getMessage(), e);
    }
    if (icdFile != null) {
      flight.writeIcd(icdFile);
    }
    return 0;
  }
}
