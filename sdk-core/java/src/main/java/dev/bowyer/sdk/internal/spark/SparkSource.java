package dev.bowyer.sdk.internal.spark;

import static scala.jdk.javaapi.CollectionConverters.asJava;

import dev.bowyer.sdk.internal.read.FormatProvider;
import dev.bowyer.sdk.internal.spark.filter.FilterTranslator.NameSyntax;
import dev.bowyer.sdk.internal.spark.function.FromFormat;
import dev.bowyer.sdk.internal.spark.function.FunctionProvider;
import dev.bowyer.sdk.internal.spark.function.FunctionRegistrar;
import dev.bowyer.sdk.internal.spark.function.SqlFunction;
import dev.bowyer.sdk.internal.spark.plan.ReadPlan;
import dev.bowyer.sdk.internal.spark.plan.ScanPlanner;
import dev.bowyer.sdk.internal.spark.plan.ScanSchema;
import dev.bowyer.sdk.internal.spark.v1.FileReaderFunction;
import dev.bowyer.sdk.internal.spark.v1.FileStream;
import dev.bowyer.sdk.internal.spark.v1.RelationRule;
import dev.bowyer.sdk.internal.spark.v1.StreamSchema;
import dev.bowyer.sdk.internal.spark.v1.TableValidator;
import dev.bowyer.sdk.internal.spark.v2.SparkTable;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.OutputWriterFactory;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.v2.FileDataSourceV2;
import org.apache.spark.sql.execution.streaming.Source;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.sources.StreamSourceProvider;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.Option;
import scala.Tuple2;
import scala.collection.Iterator;
import scala.collection.immutable.Map;
import scala.collection.immutable.Seq;

/**
 * Spark's entry points to a format. {@code load()} uses V2. Catalog tables, SQL on a path and the
 * micro-batches of streams use V1. Both read through the same task code.
 */
public abstract class SparkSource
    implements FileDataSourceV2,
        FileFormat,
        StreamSourceProvider,
        FormatProvider,
        FunctionProvider {
  /** V1 calls {@link #isSplitable} for each file, which must not create a planner each time. */
  private record CachedPlanner(Map<String, String> options, ScanPlanner planner) {}

  private @Nullable Table table;
  private volatile @Nullable CachedPlanner cachedPlanner;

  /** Set if Spark inferred a V1 relation's schema. A table with a stored schema has none. */
  private java.util.Map<String, String> sideFileDigests = java.util.Map.of();

  // V2

  @Override
  public final Class<? extends FileFormat> fallbackFileFormat() {
    return getClass();
  }

  @Override
  public final Table getTable(CaseInsensitiveStringMap options) {
    return createTable(options, null);
  }

  @Override
  public final Table getTable(CaseInsensitiveStringMap options, StructType schema) {
    return createTable(options, schema);
  }

  /** The getter of a private field of the Scala trait, which a Java class must supply. */
  @Override
  public final @Nullable Table org$apache$spark$sql$execution$datasources$v2$FileDataSourceV2$$t() {
    return table;
  }

  @Override
  public final void org$apache$spark$sql$execution$datasources$v2$FileDataSourceV2$$t_$eq(
      Table table) {
    this.table = table;
  }

  // V1

  @Override
  public final Option<StructType> inferSchema(
      SparkSession session, Map<String, String> options, Seq<FileStatus> files) {
    ScanPlanner planner = new ScanPlanner(this, session, asJava(options));
    sideFileDigests = planner.options().sideFileDigests();
    if (files.isEmpty()) {
      new TableValidator(planner).validateRunningCreateTable();
    }
    return Option.apply(planner.inferSchema(asJava(files)));
  }

  /** This is the only call that Spark makes for every V1 relation before it optimizes the query. */
  @Override
  public final boolean supportDataType(DataType type) {
    Option<SparkSession> session = SparkSession.getActiveSession();
    if (session.isDefined()) {
      RelationRule.install(session.get());
    }
    return true;
  }

  @Override
  public final boolean supportBatch(SparkSession session, StructType schema) {
    return true;
  }

  @Override
  public final boolean isSplitable(SparkSession session, Map<String, String> options, Path file) {
    CachedPlanner cached = cachedPlanner;
    ScanPlanner planner =
        cached != null && cached.options().equals(options)
            ? cached.planner()
            : createCachedPlanner(session, options);
    return planner.isSplittable(file);
  }

  @Override
  public final Function1<PartitionedFile, Iterator<InternalRow>> buildReaderWithPartitionValues(
      SparkSession session,
      StructType dataSchema,
      StructType partitionSchema,
      StructType requiredSchema,
      Seq<Filter> filters,
      Map<String, String> options,
      Configuration hadoopConf) {
    ScanPlanner planner = createCachedPlanner(session, options);
    planner.validateSchema(dataSchema);
    StructType output = ScanSchema.concat(requiredSchema, partitionSchema);
    ReadPlan plan =
        planner.createReadPlan(
            new ScanSchema(dataSchema, partitionSchema, output),
            planner
                .createFilterTranslator(dataSchema, NameSyntax.UNQUOTED)
                .translate(asJava(filters)),
            ReadPlan.NO_LIMIT);
    boolean columnar = options.get(FileFormat.OPTION_RETURNING_BATCH()).contains("true");
    return new FileReaderFunction(plan, columnar, planner.counters(), session.sparkContext());
  }

  /**
   * Rejects a write. Spark calls this first when it writes, and only then. By the time it calls
   * {@link #prepareWrite}, an overwrite has deleted the existing files.
   */
  @Override
  public final boolean allowDuplicatedColumnNames() {
    throw SparkTable.createReadOnlyError(shortName());
  }

  @Override
  public final OutputWriterFactory prepareWrite(
      SparkSession session, Job job, Map<String, String> options, StructType schema) {
    throw SparkTable.createReadOnlyError(shortName());
  }

  // Streams

  @Override
  public final Tuple2<String, StructType> sourceSchema(
      SQLContext context, Option<StructType> schema, String provider, Map<String, String> options) {
    ScanPlanner planner = new ScanPlanner(this, context.sparkSession(), asJava(options));
    StreamSchema stream = StreamSchema.resolve(options, planner, schema);
    return new Tuple2<>("FileSource[" + stream.path() + "]", stream.getAllColumns());
  }

  @Override
  public final Source createSource(
      SQLContext context,
      String metadataPath,
      Option<StructType> schema,
      String provider,
      Map<String, String> options) {
    ScanPlanner planner = new ScanPlanner(this, context.sparkSession(), asJava(options));
    StreamSchema stream = StreamSchema.resolve(options, planner, schema);
    return new FileStream(planner, stream, provider, metadataPath);
  }

  // Functions

  /**
   * Adds the format's SQL functions, such as {@code from_FORMAT}, to a running session. A session
   * that is created with the jar on its class path already has them.
   */
  public final void registerFunctions(SparkSession session) {
    FunctionRegistrar.registerFunctions(this, session);
  }

  @Override
  public List<SqlFunction> createSqlFunctions() {
    return List.of(new FromFormat(this));
  }

  /** Spark compares formats to find a cached V1 plan. */
  @Override
  @SuppressWarnings("EqualsGetClass")
  public final boolean equals(@Nullable Object other) {
    return other != null
        && other.getClass() == getClass()
        && sideFileDigests.equals(((SparkSource) other).sideFileDigests);
  }

  @Override
  public final int hashCode() {
    return getClass().hashCode();
  }

  @Override
  public final String toString() {
    return shortName();
  }

  private Table createTable(CaseInsensitiveStringMap options, @Nullable StructType schema) {
    ScanPlanner planner =
        new ScanPlanner(this, sparkSession(), getOptionsWithoutPaths(options).asCaseSensitiveMap());
    Seq<String> paths = getPaths(options);
    return new SparkTable(planner, getTableName(options, paths), paths, schema);
  }

  private ScanPlanner createCachedPlanner(SparkSession session, Map<String, String> options) {
    ScanPlanner planner = new ScanPlanner(this, session, asJava(options));
    cachedPlanner =
        new CachedPlanner(options.removed(FileFormat.OPTION_RETURNING_BATCH()), planner);
    return planner;
  }
}
