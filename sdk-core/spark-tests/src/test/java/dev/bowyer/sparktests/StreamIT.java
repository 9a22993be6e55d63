package dev.bowyer.sparktests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bowyer.arinc429.testing.Corruption;
import dev.bowyer.arinc429.testing.Packets;
import dev.bowyer.arinc429.testing.ReadApi;
import dev.bowyer.arinc429.testing.Rows;
import dev.bowyer.arinc429.testing.TestSpark;
import dev.bowyer.synthetic.Recording;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The source under {@code readStream}. */
class StreamIT {
  @TempDir Path directory;
  @TempDir Path checkpoint;

  @Test
  void restartedStreamReadsOnlyNewFiles() throws Exception {
    Recording.write(directory.resolve("a.c10"), Packets.sequentialWords(0, 2));
    assertThat(processAvailableFiles()).containsExactly(0, 1);

    Recording.write(directory.resolve("b.c10"), Packets.sequentialWords(2, 2));
    assertThat(processAvailableFiles()).containsExactly(2, 3);
  }

  @Test
  void corruptDataFailsStreamByDefault() throws IOException {
    Corruption.BIT_FLIP_IN_WORD.write(directory.resolve("flight.c10"));

    assertThatThrownBy(() -> ReadApi.STREAM.read(directory))
        .hasMessageContaining("flight.c10")
        .hasStackTraceContaining("checksum");
  }

  private List<Object> processAvailableFiles() throws Exception {
    List<Object> data = new CopyOnWriteArrayList<>();
    VoidFunction2<Dataset<Row>, Long> sink =
        (batch, id) -> data.addAll(Rows.collectColumn(batch, "data"));
    TestSpark.getSession()
        .readStream()
        .format(TestSpark.FORMAT)
        .schema(TestSpark.read(directory).schema())
        .load(directory.toString())
        .writeStream()
        .foreachBatch(sink)
        .option("checkpointLocation", checkpoint.toString())
        .trigger(Trigger.AvailableNow())
        .start()
        .awaitTermination();
    return data;
  }
}
