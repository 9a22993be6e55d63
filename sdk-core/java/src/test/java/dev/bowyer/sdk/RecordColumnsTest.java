package dev.bowyer.sdk;

import static java.util.Arrays.asList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bowyer.sdk.ColumnType.Scalar;
import dev.bowyer.sdk.testing.Read;
import dev.bowyer.sdk.testing.Read.Damage;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.DayOfWeek;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** How the rows of a {@link RecordFormat} become columns. */
class RecordColumnsTest {
  /** Each byte produces a row of its value in every type, and a row of nulls. */
  private static final class ByteFormat extends RecordFormat {
    private final Column.OfBoolean odd = booleanColumn("odd", "Whether it is odd.");
    private final Column.OfInt small = intColumn("small", "");
    private final Column.OfLong large = longColumn("large", "");
    private final Column.OfFloat half = floatColumn("half", "");
    private final Column.OfDouble quarter = doubleColumn("quarter", "");
    private final Column.OfInt day = dateColumn("day", "");
    private final Column.OfLong time = timestampColumn("time", "");
    private final Column.OfBinary raw = binaryColumn("raw", "");
    private final Column.OfString name = stringColumn("name", "");
    private final Column.OfString letter = stringColumn("letter", "");

    ByteFormat() {
      super(1);
    }

    @Override
    protected Frame frame(ByteBuffer bytes) {
      return Frame.verified(1);
    }

    @Override
    protected void decode(ByteBuffer record, long offset) {
      byte value = record.get(0);
      odd.set(value % 2 == 1);
      small.set(-value);
      large.set((long) value << 40);
      half.set(value / -2f);
      quarter.set(value / 4.0);
      day.set(value);
      time.set(value);
      raw.set(record, 0, 1);
      name.set("№" + value);
      endRow();
      letter.set(record, 0, 1);
      endRow();
      name.set("a row that is never ended");
    }
  }

  /** Each byte produces a row. A negative one is out of range for the array's elements. */
  private static final class NestedFormat extends RecordFormat {
    private final Column.OfByte tiny = byteColumn("tiny", "");
    private final Column.OfShort small = shortColumn("small", "");
    private final Column.OfUnsignedLong huge = unsignedLongColumn("huge", "");
    private final Column.OfDecimal price = decimalColumn("price", "", 5, 2);
    private final Column.OfEnum<DayOfWeek> day = enumColumn("day", "", DayOfWeek.class);
    private final Column.OfNested pair =
        nestedColumn("pair", "", ColumnType.arrayOf(Scalar.UINT8, 2));
    private final Column.OfNested point =
        nestedColumn("point", "", ColumnType.structOf(List.of(Scalar.INT32.toField("x"))));

    NestedFormat() {
      super(1);
    }

    @Override
    protected Frame frame(ByteBuffer bytes) {
      return Frame.verified(1);
    }

    @Override
    protected void decode(ByteBuffer record, long offset) {
      byte value = record.get(0);
      tiny.set(value);
      small.set((short) -value);
      huge.set(-value);
      price.setUnscaled(value);
      day.set(DayOfWeek.FRIDAY);
      ValueWriter elements = pair.begin();
      elements.append(1);
      elements.append(value);
      elements.end();
      if (value > 0) {
        ValueWriter fields = point.begin();
        fields.append(value);
        if (value < Byte.MAX_VALUE) {
          fields.end();
        }
      }
      endRow();
    }
  }

  private final ByteFormat format = new ByteFormat();

  @Test
  void eachTypeKeepsItsValueAndAColumnThatIsNotSetIsNull() throws IOException {
    assertThat(new Read(new byte[] {65}).run(format).rows().stream().map(List::toArray))
        .containsExactly(
            new Object[] {
              true, -65, 65L << 40, -32.5f, 16.25, 65, 65L, new byte[] {65}, "№65", null
            },
            new Object[] {null, null, null, null, null, null, null, null, null, "A"});
  }

  @Test
  void narrowWideAndNestedTypesKeepTheirValues() throws IOException {
    assertThat(new Read(new byte[] {7}).run(new NestedFormat()).rows())
        .containsExactly(
            List.of(
                (byte) 7,
                (short) -7,
                new BigDecimal("18446744073709551609"),
                new BigDecimal("0.07"),
                "FRIDAY",
                List.of((short) 1, (short) 7),
                Map.of("x", 7)));
  }

  @Test
  void aBadRecordInsideANestedValueDoesNotAffectTheNextRecord() throws IOException {
    var outcome = new Read(new byte[] {2, -1, 0}).run(new NestedFormat());
    assertThat(outcome.column("pair"))
        .containsExactly(List.of((short) 1, (short) 2), List.of((short) 1, (short) 0));
    assertThat(outcome.column("point")).containsExactly(Map.of("x", 2), null);
    assertThat(outcome.damage())
        .containsExactly(
            new Damage(1, 1, "the value of pair.element is -1, outside the range of UINT8", false));
  }

  @Test
  void aNestedValueMustBeEnded() {
    assertThatThrownBy(() -> new Read(new byte[] {Byte.MAX_VALUE}).run(new NestedFormat()))
        .hasMessageContaining("The value of point is not complete");
  }

  @Test
  void theSchemaHasTheComments() {
    assertThat(format.schema().orElseThrow().findField("odd").getMetadata())
        .containsEntry("comment", "Whether it is odd.");
  }

  @Test
  void rowsAreTheSameInBatchesOfAnySize() throws IOException {
    byte[] file = new byte[1000];
    for (int i = 0; i < file.length; i++) {
      file[i] = (byte) (i % 127);
    }
    Read read = new Read(file).columns("odd", "small", "name", "letter");
    var rows = read.run(format).rows();
    assertThat(rows).hasSize(2000).endsWith(asList(null, null, null, "n"));
    assertThat(read.batchSize(3).run(format).rows()).isEqualTo(rows);
  }

  @Test
  void aBadRecordDiscardsItsRowsUnderAnyProjection() throws IOException {
    Read read = new Read(new byte[] {1, -1, 2});
    assertThat(read.columns("name").run(format).column("name"))
        .containsExactly("№1", null, "№2", null);
    assertThat(read.columns().run(format).rows()).hasSize(4);
    assertThat(read.run(format).damage())
        .containsExactly(new Damage(1, 1, "the value of letter is not UTF-8", false));
  }

  @Test
  void filtersDropOtherValuesAndNulls() throws IOException {
    byte[] file = {1, 2, 3, 4, 5, 6};
    Filter ranges = new Filter.Integers(List.of(new Filter.Range(2, 3), new Filter.Range(5, 5)));
    assertThat(readDays(new Read(file).filter("time", ranges))).containsExactly(2, 3, 5);
    assertThat(readDays(new Read(file).filter("name", new Filter.Strings(Set.of("№4"), false))))
        .containsExactly(4);
    Filter negated = new Filter.Strings(Set.of("№3"), true);
    assertThat(readDays(new Read(file).filter("time", ranges).filter("name", negated)))
        .containsExactly(2, 5);
    assertThat(readDays(new Read(file).filter("small", new Filter.Integers(List.of())))).isEmpty();
  }

  @Test
  void aColumnCannotBeDeclaredTwice() {
    assertThatThrownBy(() -> format.intColumn("Odd", "")).hasMessageContaining("declared twice");
  }

  private List<Object> readDays(Read read) throws IOException {
    return read.columns("day").run(format).column("day");
  }
}
