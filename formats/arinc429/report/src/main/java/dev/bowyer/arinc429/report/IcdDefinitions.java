package dev.bowyer.arinc429.report;

import static java.util.stream.Collectors.groupingBy;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;

/** The definitions of the ICD. Without an ICD there are none. */
final class IcdDefinitions {
  /** What bits 10-9 of a label's words mean. */
  enum SdiUsage {
    SOURCE,
    DATA,
    /** The label has no definition. */
    UNKNOWN
  }

  final List<ParameterDefinition> all;
  private final Map<String, List<ParameterDefinition>> byName;
  private final Map<String, List<ParameterDefinition>> byOctal;
  private final Map<BusLabel, SdiUsage> sdiUsageCache = new HashMap<>();

  /** Parses the {@code rows} that the option {@code listDefinitions} returns. */
  IcdDefinitions(List<Row> rows) {
    all =
        IntStream.range(0, rows.size())
            .mapToObj(i -> ParameterDefinition.fromRow(i, rows.get(i)))
            .toList();
    byName = all.stream().collect(groupingBy(ParameterDefinition::name));
    byOctal = all.stream().collect(groupingBy(definition -> definition.label().octal()));
  }

  List<ParameterDefinition> findByLabel(BusLabel label) {
    return byOctal.getOrDefault(label.octal(), List.of()).stream()
        .filter(definition -> definition.matchesLabel(label))
        .toList();
  }

  /**
   * Returns the definitions that can have produced an aggregated {@code row} of the parameters
   * view. They differ only in {@code when} or {@code path_pattern}.
   */
  List<ParameterDefinition> findVersions(Row row) {
    String name = row.getAs("parameter");
    BusLabel label = BusLabel.fromRow(row);
    List<ParameterDefinition> versions =
        byName.getOrDefault(name, List.of()).stream()
            .filter(candidate ->
                candidate.matchesRow(
                    label, row.getAs("bus_name"), row.getAs("source_sdi"), row.getAs("unit")))
            .toList();
    if (versions.isEmpty()) {
      throw new IllegalStateException(
          "Cannot find the definition of parameter %s: the ICD changed during the report. Run the command again."
              .formatted(name));
    }
    return versions;
  }

  SdiUsage getSdiUsage(BusLabel label) {
    return sdiUsageCache.computeIfAbsent(
        label,
        key -> {
          List<ParameterDefinition> definitions = findByLabel(key);
          if (definitions.isEmpty()) {
            return SdiUsage.UNKNOWN;
          }
          boolean isData = definitions.stream().anyMatch(ParameterDefinition::hasDataInSdiBits);
          return isData ? SdiUsage.DATA : SdiUsage.SOURCE;
        });
  }
}
