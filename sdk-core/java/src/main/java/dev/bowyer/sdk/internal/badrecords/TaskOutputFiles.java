package dev.bowyer.sdk.internal.badrecords;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bowyer.sdk.internal.io.FileOpener;
import dev.bowyer.sdk.internal.io.FileSplit;
import dev.bowyer.sdk.internal.options.CommonOptions;
import dev.bowyer.sdk.internal.options.ResolvedOptions;
import java.io.IOException;
import java.io.InputStream;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** The files that one task writes under {@code badRecordsPath} and {@code metricsPath}. */
public final class TaskOutputFiles {

  enum Kind {
    BAD_RECORDS,
    BAD_FILES,
    METRICS
  }

  /** When, and in which run of its query, a micro-batch first wrote to a directory. */
  private record FirstAttempt(String timestamp, String runId) {}

  private final CommonOptions options;
  private final ScanExecution execution;
  private final FileOpener fileOpener;
  private final Map<Kind, AtomicLineFile> files = new EnumMap<>(Kind.class);

  /** The kinds that an earlier run wrote for this micro-batch, possibly from other tasks. */
  private final Set<Kind> replayedKinds = EnumSet.noneOf(Kind.class);

  /** A digest of the options and the splits read, which is equal in every attempt of the task. */
  private String taskDigest;

  private boolean stoppedEarly;

  public TaskOutputFiles(ResolvedOptions options, ScanExecution execution, FileOpener fileOpener) {
    this.options = options.common();
    this.execution = execution;
    this.fileOpener = fileOpener;
    this.taskDigest = options.fingerprint();
  }

  public void beginSplit(FileSplit split) {
    // Part of format version 1: a replay finds the files of an earlier release by this digest.
    String input =
        "%sSplit[path=%s, start=%s, length=%s, fileLength=%s, modified=%s]"
            .formatted(
                taskDigest,
                split.path(),
                split.start(),
                split.length(),
                split.fileLength(),
                split.modificationTime());
    taskDigest = UUID.nameUUIDFromBytes(input.getBytes(UTF_8)).toString();
  }

  void endSplit(boolean partial) {
    stoppedEarly |= partial;
  }

  void writeEntry(Kind kind, ObjectNode entry) throws IOException {
    if (execution.microBatchId() != null && kind == Kind.METRICS) {
      entry.put("batch_id", execution.microBatchId());
    }
    AtomicLineFile file = files.get(kind);
    if (file == null) {
      Path directory = resolveDirectory(kind);
      file = new AtomicLineFile(fileOpener.getFileSystem(directory), directory);
      files.put(kind, file);
    }
    file.writeLine(entry.toString());
  }

  /** Commits the files of a task that succeeded, or deletes those of one that failed. */
  public void finishTask(boolean succeeded) throws IOException {
    for (Kind kind : Kind.values()) {
      AtomicLineFile file = files.remove(kind);
      if (file != null && succeeded) {
        commitFile(file, replayedKinds.contains(kind));
      } else if (file != null) {
        file.abort();
      }
    }
  }

  /**
   * A replay replaces the files of earlier runs, which may have had other tasks or options. A task
   * that stopped early replaces nothing, as it may have fewer entries.
   */
  private void commitFile(AtomicLineFile file, boolean replayed) throws IOException {
    String executionPrefix = "part-" + execution.id() + "-";
    String runPrefix = executionPrefix + Integer.toHexString(execution.runId().hashCode()) + "-";
    String suffix = taskDigest + ".json";
    Predicate<String> isFromEarlierRun =
        name -> name.startsWith(executionPrefix) && !name.startsWith(runPrefix);
    if (replayed && !stoppedEarly) {
      file.deleteSiblings(isFromEarlierRun);
    } else if (replayed && file.hasSibling(isFromEarlierRun.and(name -> name.endsWith(suffix)))) {
      file.abort();
      return;
    }
    file.commit(runPrefix + suffix);
  }

  /** A replayed micro-batch keeps the directory of its first attempt, and so has one copy. */
  private Path resolveDirectory(Kind kind) throws IOException {
    Path root =
        new Path(
            requireNonNull(
                kind == Kind.METRICS ? options.metricsPath() : options.badRecordsPath()));
    FirstAttempt first = new FirstAttempt(execution.timestamp(), execution.runId());
    if (execution.microBatchId() != null) {
      first = readOrCreateMarker(root, first);
    }
    if (!first.runId().equals(execution.runId())) {
      replayedKinds.add(kind);
    }
    return switch (kind) {
      case METRICS -> root;
      case BAD_FILES -> new Path(root, first.timestamp() + "/bad_files");
      case BAD_RECORDS -> new Path(root, first.timestamp() + "/bad_records");
    };
  }

  private FirstAttempt readOrCreateMarker(Path root, FirstAttempt current) throws IOException {
    FileSystem fileSystem = fileOpener.getFileSystem(root);
    Path marker = new Path(root, ".micro-batches/." + execution.id());
    if (!fileSystem.exists(marker)) {
      AtomicLineFile file = new AtomicLineFile(fileSystem, marker.getParent());
      file.writeLine(current.timestamp() + " " + current.runId());
      file.commit(marker.getName());
      return current;
    }
    try (InputStream in = fileSystem.open(marker)) {
      String[] fields = new String(in.readAllBytes(), UTF_8).strip().split(" ", 2);
      return new FirstAttempt(fields[0], fields[1]);
    }
  }
}
