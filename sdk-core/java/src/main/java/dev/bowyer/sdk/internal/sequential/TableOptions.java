package dev.bowyer.sdk.internal.sequential;

import dev.bowyer.sdk.Option;
import dev.bowyer.sdk.Options;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The options {@code table} and {@code listTables}. A format's option of the same name wins. */
public record TableOptions(List<Option<?>> formatOptions) {
  private static final Option<String> TABLE =
      Option.text("table", "The table to read from each file.");
  private static final Option<Boolean> LIST_TABLES =
      Option.flag("listTables", "Whether to return the path, name and schema of each table.");

  public List<Option<?>> getDeclarations() {
    return Stream.concat(
            formatOptions.stream(), Stream.of(TABLE, LIST_TABLES).filter(this::isAvailable))
        .toList();
  }

  Optional<String> findTable(Options options) {
    return isAvailable(TABLE) ? options.find(TABLE) : Optional.empty();
  }

  boolean isListing(Options options) {
    return isAvailable(LIST_TABLES) && options.get(LIST_TABLES);
  }

  private boolean isAvailable(Option<?> option) {
    return formatOptions.stream().map(Option::name).noneMatch(option.name()::equalsIgnoreCase);
  }
}
