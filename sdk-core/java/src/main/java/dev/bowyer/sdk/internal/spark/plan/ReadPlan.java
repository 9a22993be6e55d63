package dev.bowyer.sdk.internal.spark.plan;

import dev.bowyer.sdk.Filter;
import dev.bowyer.sdk.internal.badrecords.ScanExecution;
import dev.bowyer.sdk.internal.options.ResolvedOptions;
import dev.bowyer.sdk.internal.read.FormatProvider;
import java.io.Serializable;
import java.util.Map;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/**
 * Everything that the driver sends to the tasks of a scan. It is plain data.
 *
 * @param limit the maximum number of rows that the query can use from each task
 * @param allTables null unless the scan reads every table of each file
 */
public record ReadPlan(
    Class<? extends FormatProvider> format,
    ResolvedOptions options,
    ScanSchema schema,
    Map<String, Filter> filters,
    long limit,
    @Nullable AllTablesPlan allTables,
    ScanExecution execution,
    Broadcast<SerializableConfiguration> hadoopConf)
    implements Serializable {

  public static final long NO_LIMIT = Long.MAX_VALUE;
}
