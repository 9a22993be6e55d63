package dev.bowyer.hdf5;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bowyer.conformance.LocalSpark;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the packaged jar in Spark. */
class SparkIT {
  private static SparkSession spark;

  @TempDir Path tempDirectory;

  @BeforeAll
  static void startSession() {
    spark = LocalSpark.session();
    spark.conf().set("spark.sql.files.maxPartitionBytes", 20_000);
  }

  private static DataFrameReader createReader(String option, String value) {
    return spark.read().format("hdf5").option(option, value);
  }

  private String writeFixture(String name) throws IOException {
    return Fixtures.writeFile(name, tempDirectory).toString();
  }

  @Test
  void readsNestedValues() throws IOException {
    Dataset<Row> table =
        spark.read().format("hdf5").load(writeFixture("latest_compound_enum_and_bool"));
    assertThat(table.schema().catalogString())
        .isEqualTo("struct<ok:boolean,color:string,position:struct<x:float,y:array<float>>>");
    assertThat(table.selectExpr("ok", "color", "position.x", "position.y[1]").collectAsList())
        .containsExactly(
            RowFactory.create(true, "BLUE", 1.5f, 3f), RowFactory.create(false, "RED", 4f, 6f));
  }

  @Test
  void splitsOneFileAcrossTasksInRowOrder() throws IOException {
    Dataset<Row> table =
        createReader("group", "/").option("rowIndex", true).load(writeFixture("readings"));
    assertThat(table.rdd().getNumPartitions()).isGreaterThan(3);
    assertThat(
            table
                .where("index_0 = id and grid[3] = 4 * id + 3 and name = 'name-' || flat")
                .select("index_0")
                .as(Encoders.LONG())
                .collectAsList())
        .isEqualTo(LongStream.range(0, 1_000).boxed().toList());
  }

  @Test
  void treatsFileWithDifferentColumnTypeAsBadFile() throws IOException {
    Fixtures.writeFile("filter_masks", tempDirectory);
    Fixtures.writeFile("prepended_user_block", tempDirectory);
    assertThatThrownBy(
            () -> createReader("dataset", "x").load(tempDirectory.toString()).collectAsList())
        .hasStackTraceContaining("STRING")
        .hasStackTraceContaining("INT");
    assertThat(
            createReader("dataset", "x")
                .schema("x int")
                .option("mode", "DROPMALFORMED")
                .load(tempDirectory.toString())
                .collectAsList())
        .hasSize(32);
  }

  /** Returns at most 7 bytes from each read, like the short reads of an object store. */
  public static final class ShortReadFileSystem extends RawLocalFileSystem {
    static final AtomicInteger READ_COUNT = new AtomicInteger();

    @Override
    public FSDataInputStream open(org.apache.hadoop.fs.Path path, int bufferSize)
        throws IOException {
      FSDataInputStream file = super.open(path, bufferSize);
      return new FSDataInputStream(
          new FSInputStream() {
            @Override
            public int read(byte[] target, int offset, int length) throws IOException {
              READ_COUNT.incrementAndGet();
              return file.read(target, offset, Math.min(length, 7));
            }

            @Override
            public int read() throws IOException {
              return file.read();
            }

            @Override
            public void seek(long position) throws IOException {
              file.seek(position);
            }

            @Override
            public long getPos() throws IOException {
              return file.getPos();
            }

            @Override
            public boolean seekToNewSource(long position) {
              return false;
            }

            @Override
            public void close() throws IOException {
              file.close();
            }
          });
    }
  }

  @Test
  void handlesShortReads() throws IOException {
    String file = writeFixture("readings");
    DataFrameReader shortReadReader =
        createReader("group", "/")
            .option("fs.file.impl", ShortReadFileSystem.class.getName())
            .option("fs.file.impl.disable.cache", true);
    assertThat(shortReadReader.load(file).collectAsList())
        .hasSize(1_000)
        .isEqualTo(createReader("group", "/").load(file).collectAsList());
    assertThat(ShortReadFileSystem.READ_COUNT).hasValueGreaterThan(1_000);
  }

  @Test
  void keepsUnitsMetadataWithWildcard() throws IOException {
    Dataset<Row> table = createReader("dataset", "/BEAM*/lat").load(writeFixture("granule"));
    assertThat(table.schema().apply("lat").metadata().getString("units"))
        .isEqualTo("degrees_north");
    assertThat(table.where("path = '/BEAM2'").collectAsList()).hasSize(3);
  }

  @Test
  void readsDocumentedExample() {
    String example = "../../examples/stations.h5";
    assertThat(createReader("view", "tree").load(example).where("kind = 'dataset'").count())
        .isEqualTo(7);
    assertThat(createReader("view", "attributes").load(example).where("name = 'units'").count())
        .isEqualTo(6);
    assertThat(
            createReader("group", "/stations/*")
                .load(example)
                .selectExpr("count(*)", "count(temperature)")
                .first())
        .isEqualTo(RowFactory.create(96L, 94L));
  }
}
