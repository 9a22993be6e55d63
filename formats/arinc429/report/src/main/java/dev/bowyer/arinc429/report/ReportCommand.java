package dev.bowyer.arinc429.report;

import static dev.bowyer.arinc429.report.NumberFormats.formatCount;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bowyer.cli.core.CommandContext;
import dev.bowyer.cli.core.HadoopPaths;
import dev.bowyer.cli.core.InputSource;
import dev.bowyer.cli.core.MetricsListener;
import dev.bowyer.cli.core.StagedOutput;
import dev.bowyer.cli.core.Subcommand;
import dev.bowyer.sdk.InputFiles;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.util.DropMalformedMode;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code report} subcommand. */
@Command(
    name = "report",
    description = "Writes an HTML page on the contents and health of ARINC 429 recordings.",
    footer = {
      "  bowyer report examples/flight.c10",
      "  bowyer report examples/flight.c10 -o icd=examples/icd.csv --out flight.html"
    })
public final class ReportCommand implements Subcommand {
  private static final String FORMAT = "arinc429";
  private static final String ICD = "icd";
  private static final String INCLUDE_UNDEFINED = "includeUndefined";
  private static final String TABLE = "table";
  private static final String WORDS = "words";
  private static final String MODE = "mode";
  private static final String BAD_RECORDS_PATH = "badRecordsPath";

  @Parameters(arity = "1..*", paramLabel = "FILE", description = "Files, directories or globs.")
  private List<String> paths = List.of();

  @Option(
      names = "--out",
      paramLabel = "PAGE",
      description = "The output file. Default: ${DEFAULT-VALUE}.")
  private String outputPath = "report.html";

  @Option(names = "--overwrite", description = "Replaces PAGE if it exists.")
  private boolean overwrite;

  @Override
  public void run(CommandContext context) throws IOException {
    String mode = context.copyReadOptions().get(MODE);
    if (mode != null) {
      throw new IllegalArgumentException(
          "Cannot set mode (%s): a report always skips corrupt data and lists it. Remove the option."
              .formatted(mode));
    }
    String table = context.copyReadOptions().get(TABLE);
    if (table != null) {
      throw new IllegalArgumentException(
          "Cannot set table (%s): a report reads several tables. Remove the option."
              .formatted(table));
    }
    if (outputPath.endsWith("/")) {
      throw new IllegalArgumentException(
          "Invalid --out %s: it is a directory. Specify a file, such as report.html."
              .formatted(outputPath));
    }
    InputSource input = context.resolveInput(paths, FORMAT);
    try (StagedOutput output =
        new StagedOutput(outputPath, overwrite, input, context.getHadoopConfiguration())) {
      ReportPage page = scanRecordings(context, input, chooseBadRecordsPath(context, output));
      Path stagedPage = output.getStagingPath("page");
      try (Writer writer =
          new BufferedWriter(
              new OutputStreamWriter(output.getFileSystem().create(stagedPage), UTF_8))) {
        page.writeHtml(writer);
      }
      output.commit(stagedPage);
      context.printLine("Wrote " + outputPath + ": " + page.formatSummary() + ".");
    }
  }

  /** Returns a new directory that the executors can write to. */
  private Path chooseBadRecordsPath(CommandContext context, StagedOutput output) {
    String userPath = context.copyReadOptions().get(BAD_RECORDS_PATH);
    if (userPath != null) {
      return new Path(HadoopPaths.parsePath(userPath), "report-" + UUID.randomUUID());
    }
    if (!context.isLocal() && output.getFileSystem().getScheme().equals("file")) {
      throw new IllegalArgumentException(
          "Cannot collect bad records from a cluster next to the local file %s. Add -o badRecordsPath=DIR with a directory on shared storage."
              .formatted(outputPath));
    }
    return output.getStagingPath("bad-records");
  }

  private static ReportPage scanRecordings(
      CommandContext context, InputSource input, Path badRecordsPath) throws IOException {
    String icdPath = context.copyReadOptions().get(ICD);
    // Loaded first, so that an invalid ICD is rejected before any scan.
    Dataset<Row> parameters = icdPath == null ? null : input.loadRows(createRescanOptions(context));

    Map<String, String> firstScanOptions = context.copyReadOptions();
    firstScanOptions.put(BAD_RECORDS_PATH, badRecordsPath.toString());
    Dataset<Row> words = loadWithoutIcd(input, firstScanOptions, WORDS);
    RecordingStatistics statistics;
    Map<String, Long> counters;
    try (MetricsListener metrics = new MetricsListener(context.getSparkSession().sparkContext())) {
      statistics = new RecordingStatistics(words);
      counters = metrics.getCounters();
    }
    CorruptRanges corruptRanges =
        new CorruptRanges(badRecordsPath, context.getHadoopConfiguration());
    if (statistics.total.wordCount == 0) {
      throw new IllegalArgumentException(
          "Cannot write a report: found no ARINC 429 words in %s.%s"
              .formatted(
                  formatCount(statistics.byFile.size(), "file"),
                  corruptRanges
                      .describeFirst()
                      .map(text -> " " + text)
                      .orElse(
                          " To list what a Chapter 10 file contains, use show with -o table=channels.")));
    }
    Dataset<Row> rescannedWords = loadWithoutIcd(input, createRescanOptions(context), WORDS);
    ClockSteps clockSteps =
        new ClockSteps(rescannedWords, statistics, counters.getOrDefault("time_steps", 0L));
    WordBuckets buckets = new WordBuckets(rescannedWords, statistics, clockSteps);
    AxisLayout layout = buckets.layout;
    ChannelSection channelSection =
        counters.getOrDefault("packets", 0L) == 0
            ? null
            : new ChannelSection(
                loadWithoutIcd(input, createRescanOptions(context), "channels"), statistics);
    IcdDefinitions definitions =
        new IcdDefinitions(icdPath == null ? List.of() : listDefinitions(context, statistics));
    IcdSection icdSection = null;
    if (icdPath != null && parameters != null) {
      ParameterStatistics values =
          new ParameterStatistics(parameters, definitions, statistics, layout);
      icdSection = new IcdSection(statistics, layout, values, icdPath);
    }
    DropoutDetector detector = new DropoutDetector(buckets, definitions);
    HealthSection health =
        new HealthSection(statistics, layout, detector, clockSteps, corruptRanges);
    return new ReportPage(statistics, layout, health, counters, channelSection, icdSection);
  }

  private static List<Row> listDefinitions(CommandContext context, RecordingStatistics statistics) {
    Map<String, String> icdOptions = context.copyReadOptions();
    icdOptions.keySet().removeIf(name -> !isIcdOption(name));
    return context
        .getSparkSession()
        .read()
        .format(FORMAT)
        .options(icdOptions)
        .option("listDefinitions", true)
        .load(InputFiles.escapeGlob(statistics.getAnyFileWithWords()))
        .collectAsList();
  }

  private static boolean isIcdOption(String name) {
    return name.toLowerCase(Locale.ROOT).startsWith(ICD);
  }

  /** Only the first scan writes bad records and metrics. The later ones skip corrupt data. */
  private static Map<String, String> createRescanOptions(CommandContext context) {
    Map<String, String> options = context.copyReadOptions();
    List.of(BAD_RECORDS_PATH, "metricsPath").forEach(options::remove);
    options.put(MODE, DropMalformedMode.name());
    options.put(INCLUDE_UNDEFINED, "true");
    return options;
  }

  /** Loads {@code table}. Removes the options of the parameters view from {@code options}. */
  private static Dataset<Row> loadWithoutIcd(
      InputSource input, Map<String, String> options, String table) {
    options.put(TABLE, table);
    options.keySet().removeIf(ReportCommand::isIcdOption);
    List.of(INCLUDE_UNDEFINED, "keepInvalidValues").forEach(options::remove);
    return input.loadRows(options);
  }
}
