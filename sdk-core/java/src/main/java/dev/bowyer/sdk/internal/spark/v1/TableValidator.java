package dev.bowyer.sdk.internal.spark.v1;

import static java.util.stream.Collectors.toSet;
import static scala.jdk.javaapi.CollectionConverters.asJava;
import static scala.jdk.javaapi.CollectionConverters.asScala;

import dev.bowyer.sdk.InputFiles;
import dev.bowyer.sdk.internal.io.FileNames;
import dev.bowyer.sdk.internal.spark.plan.ColumnValidator;
import dev.bowyer.sdk.internal.spark.plan.ListingValidator;
import dev.bowyer.sdk.internal.spark.plan.OutputPathValidator;
import dev.bowyer.sdk.internal.spark.plan.ScanPlanner;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.command.CreateDataSourceTableCommand;
import org.apache.spark.sql.execution.datasources.CatalogFileIndex;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.PartitioningAwareFileIndex;
import scala.Option;

/** Validates the location and the listing of a catalog table, or of SQL on a path. */
public final class TableValidator {
  private final ScanPlanner planner;
  private final ListingValidator listingValidator;

  public TableValidator(ScanPlanner planner) {
    this.planner = planner;
    this.listingValidator = new ListingValidator(planner);
  }

  /**
   * Fails a running {@code CREATE TABLE} whose absolute location is missing. Parquet fails there
   * because it has no file to infer a schema from, but a fixed schema needs none.
   */
  public void validateRunningCreateTable() {
    String id = planner.session().sparkContext().getLocalProperty(SQLExecution.EXECUTION_ID_KEY());
    QueryExecution execution =
        id == null ? null : SQLExecution.getQueryExecution(Long.parseLong(id));
    if (execution != null
        && execution.analyzed() instanceof CreateDataSourceTableCommand create
        && create.table().storage().locationUri().isDefined()) {
      Path location = new Path(create.table().location());
      if (location.isAbsolute()) {
        validateLocation(location);
      }
    }
  }

  /** Returns the files of the relation. */
  List<FileStatus> validateRelation(HadoopFsRelation relation, Option<CatalogTable> table) {
    String location = planner.givenOptions().get("path");
    OutputPathValidator.validateOutputPaths(
        planner,
        location != null
            ? List.of(location)
            : asJava(relation.location().rootPaths()).stream()
                .map(InputFiles::escapeGlob)
                .toList());
    Object index =
        relation.location() instanceof CatalogFileIndex catalog
            ? catalog.filterPartitions(asScala(List.<Expression>of()).toSeq())
            : relation.location();
    if (!(index instanceof PartitioningAwareFileIndex listing)) {
      return List.of();
    }
    if (location != null && listing.leafFiles().isEmpty()) {
      validateLocation(new Path(location));
    }
    List<FileStatus> files = asJava(listing.allFiles());
    ColumnValidator columns = new ColumnValidator(planner);
    columns.validateTimeZone(relation.partitionSchema());
    columns.validatePartitionColumns(listing, relation.dataSchema());
    if (table.isDefined() && hasCatalogPartitions(table.get())) {
      // The listing may be pruned, so it cannot show that the schema or the options fit no file.
      validateCatalogPartitions(table.get(), listing);
    } else {
      listingValidator.validateNoSkippedFiles(listing);
      columns.validateGivenSchema(relation.dataSchema(), files);
    }
    return files;
  }

  private boolean hasCatalogPartitions(CatalogTable table) {
    return table.tracksPartitionsInCatalog()
        && !table.partitionColumnNames().isEmpty()
        && planner.sqlConf().manageFilesourcePartitions();
  }

  /** Such a table lists only the partitions in the catalog, and a new table has none. */
  private void validateCatalogPartitions(CatalogTable table, PartitioningAwareFileIndex listing) {
    SessionCatalog catalog = planner.session().sessionState().catalog();
    String name = table.identifier().unquotedString();
    if (listing.leafFiles().isEmpty()
        && catalog.listPartitionNames(table.identifier(), Option.empty()).isEmpty()) {
      Optional<Path> skipped =
          ListingValidator.getDataFiles(
                  FileListings.list(planner, List.of(new Path(table.location())), null))
              .findFirst();
      if (skipped.isPresent()) {
        throw new IllegalArgumentException(
            ("%s would be skipped, because the catalog has no partitions for the table %s."
                    + " Run MSCK REPAIR TABLE %2$s to add them.")
                .formatted(skipped.get(), name));
      }
    }
    if (!planner.givenOptions().containsKey(ListingValidator.RECURSIVE_OPTION)) {
      Optional<Path> skipped = findFileOutsidePartitions(table, catalog, listing);
      if (skipped.isPresent()) {
        throw new IllegalArgumentException(
            ("%s would be skipped, because it is not directly in a partition directory of the table %s."
                    + " Move it into one, or create the table with the option recursiveFileLookup=false to skip such files.")
                .formatted(skipped.get(), name));
      }
    }
  }

  /** Lists no name=value directory, and queries the catalog only if there is a candidate. */
  private Optional<Path> findFileOutsidePartitions(
      CatalogTable table, SessionCatalog catalog, PartitioningAwareFileIndex listing) {
    List<Path> otherChildren =
        FileListings.listChildren(planner, new Path(table.location())).stream()
            .filter(child -> child.isFile() || !child.getPath().getName().contains("="))
            .map(FileStatus::getPath)
            .filter(path -> !FileNames.isHidden(path.getName()))
            .toList();
    List<Path> candidates =
        Stream.concat(
                listingValidator.findSkippedFiles(listing),
                ListingValidator.getDataFiles(FileListings.list(planner, otherChildren, null)))
            .toList();
    if (candidates.isEmpty()) {
      return Optional.empty();
    }
    Set<Path> partitionLocations =
        asJava(catalog.listPartitions(table.identifier(), Option.empty())).stream()
            .map(partition -> new Path(partition.location()))
            .collect(toSet());
    return candidates.stream()
        .filter(file -> !partitionLocations.contains(file.getParent()))
        .findFirst();
  }

  private void validateLocation(Path location) {
    if (!FileListings.isGlob(location)) {
      listingValidator.validateExists(
          location,
          " (the location of a table; Spark resolves a relative one in the database's directory)");
    }
  }
}
