package dev.bowyer.sdk.internal.badrecords;

import dev.bowyer.sdk.Counter;
import dev.bowyer.sdk.internal.io.FileOpener;
import dev.bowyer.sdk.internal.options.CommonOptions;
import java.util.List;

/** The objects that all splits of one task share. */
public record TaskResources(
    CommonOptions options,
    ScanExecution execution,
    List<Counter> counters,
    FileOpener fileOpener,
    TaskOutputFiles outputFiles) {}
