package dev.bowyer.sdk.internal.read;

import java.math.BigDecimal;
import java.util.List;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BaseVariableWidthViewVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.DurationVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FixedSizeBinaryVector;
import org.apache.arrow.vector.Float2Vector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.complex.BaseListVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** Copies a vector into one of its {@linkplain TypeWidening widened} type. */
public final class VectorConverter {
  /** Copies the value of one row that is not null. */
  private interface Copier {
    void copy(int from, int to);
  }

  private VectorConverter() {}

  /** Replaces the content of {@code target}. */
  public static void convert(FieldVector source, FieldVector target, int rows) {
    target.reset();
    Copier copier = createNullableCopier(source, target);
    for (int row = 0; row < rows; row++) {
      copier.copy(row, row);
    }
    target.setValueCount(rows);
  }

  private static Copier createNullableCopier(FieldVector source, FieldVector target) {
    Copier copier = createCopier(source, target);
    return (from, to) -> {
      if (!source.isNull(from)) {
        copier.copy(from, to);
      }
    };
  }

  private static Copier createCopier(FieldVector source, FieldVector target) {
    if (target instanceof StructVector struct) {
      return createStructCopier(source.getChildrenFromFields(), struct);
    } else if (target instanceof ListVector list) {
      return createListCopier(source, list);
    } else if (source.getField().getType().equals(target.getField().getType())) {
      return (from, to) -> target.copyFromSafe(from, to, source);
    } else if (source instanceof UInt8Vector in && target instanceof DecimalVector out) {
      return (from, to) -> out.setSafe(to, new BigDecimal(in.getObjectNoOverflow(from)));
    } else if (source instanceof BaseIntVector in && target instanceof BaseIntVector out) {
      return (from, to) -> out.setWithPossibleTruncate(to, in.getValueAsLong(from));
    } else if (source instanceof Float2Vector in && target instanceof Float4Vector out) {
      return (from, to) -> out.setSafe(to, in.getValueAsFloat(from));
    } else if (source instanceof TimeStampVector in && target instanceof TimeStampVector out) {
      TimeUnit unit = ((ArrowType.Timestamp) in.getField().getType()).getUnit();
      return (from, to) -> out.setSafe(to, toMicros(in.get(from), unit));
    } else if (source instanceof DurationVector in && target instanceof DurationVector out) {
      return (from, to) ->
          out.setSafe(to, toMicros(DurationVector.get(in.getDataBuffer(), from), in.getUnit()));
    }
    BaseVariableWidthVector out = (BaseVariableWidthVector) target;
    return source instanceof FixedSizeBinaryVector in
        ? (from, to) -> out.setSafe(to, in.get(from))
        : (from, to) -> out.setSafe(to, ((BaseVariableWidthViewVector) source).get(from));
  }

  private static Copier createStructCopier(List<FieldVector> sources, StructVector target) {
    Copier[] fields = new Copier[sources.size()];
    for (int i = 0; i < fields.length; i++) {
      fields[i] = createNullableCopier(sources.get(i), target.getChildrenFromFields().get(i));
    }
    return (from, to) -> {
      target.setIndexDefined(to);
      for (Copier field : fields) {
        field.copy(from, to);
      }
    };
  }

  private static Copier createListCopier(FieldVector source, ListVector target) {
    Copier items =
        createNullableCopier(source.getChildrenFromFields().get(0), target.getDataVector());
    return (from, to) -> {
      int first = getItemIndex(source, from);
      int count = getItemIndex(source, from + 1) - first;
      int start = target.startNewValue(to);
      for (int i = 0; i < count; i++) {
        items.copy(first + i, start + i);
      }
      target.endValue(to, count);
    };
  }

  private static int getItemIndex(FieldVector list, int row) {
    return list instanceof BaseListVector small
        ? small.getElementStartIndex(row)
        : Math.toIntExact(list.getOffsetBuffer().getLong(8L * row));
  }

  private static long toMicros(long value, TimeUnit unit) {
    return Math.multiplyExact(value, unit == TimeUnit.SECOND ? 1_000_000 : 1_000);
  }
}
