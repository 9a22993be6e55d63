package dev.bowyer.sdk.internal.badrecords;

import java.io.Serializable;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a scan. All its task attempts share it, and no other query does.
 *
 * @param timestamp when it was planned, in UTC
 * @param id for a micro-batch, the same when a restarted query replays it
 * @param runId for a micro-batch, new each time that its query is started
 */
public record ScanExecution(String timestamp, String id, @Nullable Long microBatchId, String runId)
    implements Serializable {
  private static final DateTimeFormatter TIMESTAMP_FORMAT =
      DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmss").withZone(ZoneOffset.UTC);

  public static ScanExecution start(String runId) {
    String timestamp = TIMESTAMP_FORMAT.format(Instant.now());
    return new ScanExecution(timestamp, UUID.randomUUID().toString(), null, runId);
  }

  /** Returns this execution as a micro-batch of a streaming query. */
  public ScanExecution toMicroBatch(String queryId, long batchId) {
    return new ScanExecution(timestamp, queryId + "-" + batchId, batchId, runId);
  }
}
