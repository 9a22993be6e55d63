package dev.bowyer.sdk.internal.spark.plan;

import dev.bowyer.sdk.Options;
import dev.bowyer.sdk.internal.io.FileOpener;
import dev.bowyer.sdk.internal.read.FormatProvider;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.util.SerializableConfiguration;

/** Surveys the files of one partition. */
record SurveyTask(
    Class<? extends FormatProvider> format,
    Options options,
    SerializableConfiguration hadoopConf,
    SchemaSurvey.StopCondition stopCondition)
    implements FlatMapFunction<Iterator<SchemaSurvey.FileRef>, SchemaSurvey> {

  @Override
  public Iterator<SchemaSurvey> call(Iterator<SchemaSurvey.FileRef> files) throws IOException {
    FileOpener opener =
        new FileOpener(hadoopConf.value(), TaskContext.get()::killTaskIfInterrupted);
    return List.of(
            SchemaSurvey.run(
                FormatProvider.instantiate(format), options, opener, files, stopCondition))
        .iterator();
  }
}
