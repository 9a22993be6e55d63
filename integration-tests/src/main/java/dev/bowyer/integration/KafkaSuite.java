package dev.bowyer.integration;

import static dev.bowyer.integration.SuiteEnvironment.createDirectory;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bowyer.examples.DecodeKafka;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;

/** Runs the Kafka example against a broker, and again from its checkpoint after more messages. */
class KafkaSuite {
  private static final String TOPIC = "telemetry";

  private final String servers = SuiteEnvironment.getVariable("BOWYER_KAFKA_SERVERS");
  private final SparkSession spark = SparkSession.builder().getOrCreate();

  @Test
  void decodesEachMessageOnceAndKeepsARowForACorruptOne() throws Exception {
    RecordingDirectory recordings = new RecordingDirectory(createDirectory("messages"));
    String outputDirectory = createDirectory("output").toString();
    for (int run = 0; run < 2; run++) {
      List<Row> messages = new ArrayList<>();
      for (int i = 0; i < 10; i++) {
        byte[] value = Files.readAllBytes(recordings.addRecording(run + "-" + i + ".c10", 400, 0));
        messages.add(RowFactory.create("N" + i, value));
      }
      messages.add(RowFactory.create("tombstone", null));
      messages.add(RowFactory.create("corrupt", "Not a recording.".getBytes(UTF_8)));
      sendMessages(messages);
      DecodeKafka.main(new String[] {servers, TOPIC, outputDirectory});
    }

    Dataset<Row> words = spark.read().parquet(outputDirectory + "/words");
    recordings.assertRows(words.where("_corrupt_record IS NULL"));
    assertThat(
            words
                .where("_corrupt_record IS NOT NULL")
                .select("aircraft", "kafka_offset")
                .collectAsList())
        .containsExactlyInAnyOrder(
            RowFactory.create("corrupt", 11L), RowFactory.create("corrupt", 23L));
  }

  private void sendMessages(List<Row> messages) {
    spark
        .createDataFrame(messages, StructType.fromDDL("key STRING, value BINARY"))
        .coalesce(1)
        .write()
        .format("kafka")
        .option("kafka.bootstrap.servers", servers)
        .option("topic", TOPIC)
        .save();
  }
}
