package dev.bowyer.parquet.internal;

import static scala.jdk.javaapi.CollectionConverters.asScala;

import java.io.IOException;
import java.io.Serializable;
import java.util.Date;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.internal.io.FileCommitProtocol;
import org.apache.spark.internal.io.FileCommitProtocol.TaskCommitMessage;
import org.apache.spark.internal.io.SparkHadoopWriterUtils;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.SerializableConfiguration;

/**
 * Runs a job under the session's commit protocol, so that exactly one attempt of each task
 * contributes its files.
 */
final class WriteJob {
  /** Writes one partition. The files that it leaves open are completed for it. */
  interface PartitionWriter<T> extends Serializable {
    void writePartition(Iterator<T> partition, TaskOutput output) throws IOException;
  }

  private final SparkSession session;
  private final Job job;
  private final FileCommitProtocol protocol;

  WriteJob(SparkSession session, Configuration conf, Path directory) throws IOException {
    NativeWriter.loadLibrary();
    String jobId = UUID.randomUUID().toString();
    this.session = session;
    this.job = Job.getInstance(conf);
    FileOutputFormat.setOutputPath(job, directory);
    // The S3A committers distinguish jobs by this property.
    job.getConfiguration().set("spark.sql.sources.writeJobUUID", jobId);
    String protocolClass = session.sessionState().conf().fileCommitProtocolClass();
    this.protocol =
        FileCommitProtocol.instantiate(protocolClass, jobId, directory.toString(), false);
  }

  /** Runs at least one task, so that an empty result can be written with its schema. */
  <T> void run(JavaRDD<T> input, String codec, PartitionWriter<T> writer) {
    JavaRDD<T> partitions =
        input.getNumPartitions() > 0
            ? input
            : JavaSparkContext.fromSparkContext(session.sparkContext()).parallelize(List.of(), 1);
    protocol.setupJob(job);
    boolean isCommitted = false;
    try {
      SerializableConfiguration conf = new SerializableConfiguration(job.getConfiguration());
      @SuppressWarnings("JavaUtilDate") // Spark's API requires it.
      String trackerId = SparkHadoopWriterUtils.createJobTrackerID(new Date());
      List<TaskCommitMessage> messages =
          partitions.mapPartitions(new Task<>(protocol, conf, trackerId, codec, writer)).collect();
      messages.forEach(protocol::onTaskCommit);
      protocol.commitJob(job, asScala(messages).toSeq());
      isCommitted = true;
    } finally {
      if (!isCommitted) {
        protocol.abortJob(job);
      }
    }
  }

  private record Task<T>(
      FileCommitProtocol protocol,
      SerializableConfiguration conf,
      String trackerId,
      String codec,
      PartitionWriter<T> writer)
      implements FlatMapFunction<Iterator<T>, TaskCommitMessage> {
    @Override
    public Iterator<TaskCommitMessage> call(Iterator<T> partition) throws IOException {
      TaskAttemptContext attempt = createAttemptContext(TaskContext.get());
      protocol.setupTask(attempt);
      boolean isCommitted = false;
      try {
        try (TaskOutput output = new TaskOutput(protocol, attempt, codec)) {
          writer.writePartition(partition, output);
          output.finishFiles();
        }
        TaskCommitMessage message = protocol.commitTask(attempt);
        isCommitted = true;
        return List.of(message).iterator();
      } finally {
        if (!isCommitted) {
          protocol.abortTask(attempt);
        }
      }
    }

    private TaskAttemptContext createAttemptContext(TaskContext task) {
      TaskID taskId =
          new TaskID(
              SparkHadoopWriterUtils.createJobID(trackerId, task.stageId()),
              TaskType.MAP,
              task.partitionId());
      // Unlike attemptNumber, this ID differs between the attempts of a stage.
      TaskAttemptID attemptId =
          new TaskAttemptID(taskId, (int) (task.taskAttemptId() & Integer.MAX_VALUE));
      Configuration attemptConf = conf.value();
      attemptConf.set(MRJobConfig.ID, taskId.getJobID().toString());
      attemptConf.set(MRJobConfig.TASK_ID, taskId.toString());
      attemptConf.set(MRJobConfig.TASK_ATTEMPT_ID, attemptId.toString());
      attemptConf.setBoolean(MRJobConfig.TASK_ISMAP, true);
      attemptConf.setInt(MRJobConfig.TASK_PARTITION, 0);
      return new TaskAttemptContextImpl(attemptConf, attemptId);
    }
  }
}
