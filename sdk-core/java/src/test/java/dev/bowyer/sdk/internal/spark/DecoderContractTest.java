package dev.bowyer.sdk.internal.spark;

import static dev.bowyer.sdk.internal.spark.ScriptedSource.createReader;
import static dev.bowyer.sdk.internal.spark.ScriptedSource.writeFile;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bowyer.sdk.BadFileException;
import dev.bowyer.sdk.NativeSource;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.FixedSizeBinaryVector;
import org.apache.arrow.vector.Float2Vector;
import org.apache.arrow.vector.TimeStampMilliTZVector;
import org.apache.arrow.vector.UInt1Vector;
import org.apache.arrow.vector.UInt4Vector;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.ViewVarCharVector;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.util.Text;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.vectorized.ArrowColumnVector;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** How the SDK handles the vectors and errors that a decoder can return. */
class DecoderContractTest {
  private static final List<Field> ONE_COLUMN =
      List.of(Field.nullable("n", MinorType.INT.getType()));

  @TempDir Path directory;

  @Test
  void typesThatSparkRejectsAreWidenedWithoutLoss() throws IOException {
    List<Field> fields =
        List.of(
            Field.nullable("u64", MinorType.UINT8.getType()),
            Field.nullable("f16", MinorType.FLOAT2.getType()),
            Field.nullable("fixed", new ArrowType.FixedSizeBinary(2)),
            Field.nullable("millis", new ArrowType.Timestamp(TimeUnit.MILLISECOND, "UTC")),
            Field.nullable("view", ArrowType.Utf8View.INSTANCE),
            createParentField(
                "pair",
                new ArrowType.FixedSizeList(2),
                Field.nullable("u8", MinorType.UINT1.getType())),
            createParentField(
                "inner",
                ArrowType.Struct.INSTANCE,
                Field.nullable("u32", MinorType.UINT4.getType())));
    Dataset<Row> rows =
        createReader(
                fields,
                (batch, root, request) -> {
                  // The second batch has its values in the other row.
                  ((UInt8Vector) root.getVector("u64")).setSafe(batch, -1L);
                  ((Float2Vector) root.getVector("f16")).setSafeWithPossibleTruncate(batch, 1.5f);
                  ((FixedSizeBinaryVector) root.getVector("fixed"))
                      .setSafe(batch, new byte[] {1, -1});
                  ((TimeStampMilliTZVector) root.getVector("millis")).setSafe(batch, 1234);
                  ((ViewVarCharVector) root.getVector("view"))
                      .setSafe(batch, new Text("longer than twelve"));
                  FixedSizeListVector pair = (FixedSizeListVector) root.getVector("pair");
                  ((UInt1Vector) pair.getDataVector()).setSafe(pair.startNewValue(batch), 255);
                  StructVector inner = (StructVector) root.getVector("inner");
                  inner.setIndexDefined(batch);
                  ((UInt4Vector) inner.getChild("u32")).setSafe(batch, -1);
                  return batch < 2 ? 2 : -1;
                })
            .load(writeFile(directory));

    String values =
        "{\"u64\":18446744073709551615,\"f16\":1.5,\"fixed\":\"01FF\",\"micros\":1234000,"
            + "\"view\":\"longer than twelve\",\"pair\":[255,null],\"inner\":{\"u32\":4294967295}}";
    assertThat(
            rows.selectExpr(
                    "u64",
                    "f16",
                    "hex(fixed) fixed",
                    "unix_micros(millis) micros",
                    "view",
                    "pair",
                    "inner")
                .toJSON()
                .collectAsList())
        .containsExactly(values, "{}", "{}", values);
  }

  @Test
  void noColumnIsOfTheClassThatSparkKeepsAcrossBatches() throws IOException {
    List<Field> fields =
        List.of(ONE_COLUMN.get(0), Field.nullable("large", MinorType.LARGEVARCHAR.getType()));
    List<Boolean> kept =
        createReader(fields, (batch, root, request) -> batch == 0 ? 1 : -1)
            .load(writeFile(directory))
            .queryExecution()
            .executedPlan()
            .collectLeaves()
            .head()
            .executeColumnar()
            .toJavaRDD()
            .flatMap(batch ->
                Stream.of(0, 1).map(i -> batch.column(i) instanceof ArrowColumnVector).iterator())
            .collect();
    assertThat(kept).containsExactly(false, false);
  }

  @Test
  void aTypeThatWouldLosePrecisionIsRejectedByColumn() {
    Field nanos = Field.nullable("when", new ArrowType.Timestamp(TimeUnit.NANOSECOND, "UTC"));
    assertThatThrownBy(() ->
            createReader(List.of(nanos), (batch, root, request) -> -1).load(writeFile(directory)))
        .hasMessageContaining("Column when holds nanoseconds");
  }

  @Test
  void aStorageFailureReportedAsABadFileStillFailsTheTask() throws IOException {
    Path file = Files.write(directory.resolve("large"), new byte[1 << 20]);
    Dataset<Row> rows =
        createReader(
                ONE_COLUMN,
                (batch, root, request) -> {
                  Files.write(file, new byte[1]);
                  try {
                    return request.input().read(900_000, ByteBuffer.allocate(1));
                  } catch (IOException e) {
                    throw new BadFileException("it is corrupt");
                  }
                })
            .option("badRecordsPath", directory.resolve("bad").toString())
            .load(file.toString());

    assertThatThrownBy(rows::collectAsList).rootCause().isInstanceOf(IOException.class);
    assertThat(directory.resolve("bad")).doesNotExist();
  }

  @ParameterizedTest
  @EnumSource(names = {"VARCHAR", "LARGEVARCHAR"})
  void descendingStringOffsetsAreAnError(MinorType type) throws IOException {
    Dataset<Row> rows =
        createReader(
                List.of(Field.nullable("text", type.getType())),
                (batch, root, request) -> {
                  VariableWidthFieldVector text = (VariableWidthFieldVector) root.getVector(0);
                  IntStream.range(0, 3).forEach(row -> text.setSafe(row, new byte[4]));
                  text.getOffsetBuffer().setInt(type == MinorType.VARCHAR ? 4 : 8, 1 << 30);
                  return batch == 0 ? 3 : -1;
                })
            .load(writeFile(directory));
    assertThatThrownBy(rows::collectAsList)
        .rootCause()
        .hasMessageContaining("Invalid offset 8 at index 2");
  }

  @Test
  void aFileOfThreeDefaultSplitsBecomesFourEqualOnesOnTwoCores() throws IOException {
    try (RandomAccessFile sparse = new RandomAccessFile(writeFile(directory), "rw")) {
      sparse.setLength(320_000_000);
    }
    Dataset<Row> rows =
        createReader(ONE_COLUMN, (batch, root, request) -> batch == 0 ? 1 : -1)
            .load(directory.toString());
    assertThat(rows.select("_metadata.file_block_length").collectAsList())
        .hasSize(4)
        .containsOnly(RowFactory.create(80_000_000L));
  }

  @Test
  void anOverwriteIsRejectedBeforeItDeletesAnything() throws IOException {
    Path recording = Path.of(writeFile(directory));
    Dataset<Long> rows = TestSpark.getSession().range(1);
    assertThatThrownBy(() ->
            rows.write()
                .format(ScriptedSource.class.getName())
                .mode("overwrite")
                .save(directory.toString()))
        .hasMessageContaining("can only be read");
    assertThat(recording).exists();
  }

  @Test
  void aMissingLibraryIsNamedWithThePlatformsThatTheJarHolds() {
    assertThatThrownBy(new NativeSource("absent") {}::options)
        .hasMessageContaining("The absent jar has no native library for")
        .hasMessageContaining("bowyer_absent")
        .hasMessageContaining("It holds: none");
  }

  private static Field createParentField(String name, ArrowType type, Field child) {
    return new Field(name, FieldType.nullable(type), List.of(child));
  }
}
