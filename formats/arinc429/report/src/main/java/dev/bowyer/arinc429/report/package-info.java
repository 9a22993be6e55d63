/**
 * The {@code bowyer report} plug-in for ARINC 429 recordings. {@code RecordingStatistics}, {@code
 * DropoutDetector} and {@code ParameterStatistics} each run one aggregation, whose result size is
 * independent of the word count. {@code ReportPage} renders the results.
 */
@NullMarked
package dev.bowyer.arinc429.report;

import org.jspecify.annotations.NullMarked;
