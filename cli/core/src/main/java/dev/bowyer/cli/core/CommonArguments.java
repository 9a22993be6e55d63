package dev.bowyer.cli.core;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/** The arguments that every subcommand accepts. */
final class CommonArguments {
  @Option(
      names = {"-o", "--option"},
      paramLabel = "KEY=VALUE",
      description = "Sets a read option. 'bowyer describe FORMAT' lists them.")
  Map<String, String> readOptions = new LinkedHashMap<>();

  @Option(names = "--jar", paramLabel = "JAR", description = "Adds a connector or a library.")
  List<Path> jars = new ArrayList<>();

  @Option(
      names = "--master",
      paramLabel = "URL",
      description = "The Spark master URL. Default: ${DEFAULT-VALUE}.")
  String master = "local[*]";

  @Option(names = "--conf", paramLabel = "KEY=VALUE", description = "Sets a Spark property.")
  Map<String, String> sparkProperties = new LinkedHashMap<>();

  @Option(names = "--verbose", description = "Prints Spark's warnings and stack traces.")
  boolean verbose;
}
