package dev.bowyer.hdf5.table;

import dev.bowyer.hdf5.cf.ConvertedType;
import dev.bowyer.hdf5.column.ArrowTypes;
import dev.bowyer.hdf5.file.Datatype;
import dev.bowyer.hdf5.file.NumericType;
import dev.bowyer.hdf5.file.NumericType.FloatType;
import dev.bowyer.hdf5.file.NumericType.IntegerType;
import dev.bowyer.hdf5.table.Table.Column;
import dev.bowyer.sdk.BadFileException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** Gives the tables of all wildcard matches the same columns, types and metadata. */
final class MatchMerger {
  private final List<Table> tables;

  /** Each element is one column of the result, with the source of its values in each table. */
  private final List<List<Column>> mergedColumns = new ArrayList<>();

  private final List<List<Column>> unitsColumns = new ArrayList<>();

  private MatchMerger(List<Table> tables) {
    this.tables = tables;
  }

  static List<Table> mergeMatches(List<Table> tables) {
    return tables.size() == 1 ? tables : new MatchMerger(tables).merge();
  }

  private List<Table> merge() {
    List<Map<String, Column>> columnMaps = tables.stream().map(Table::getColumnsById).toList();
    for (String id :
        columnMaps.stream().flatMap(map -> map.keySet().stream()).distinct().toList()) {
      List<Column> columns = columnMaps.stream().map(map -> map.get(id)).toList();
      int missingIndex = columns.indexOf(null);
      if (missingIndex >= 0) {
        int presentIndex =
            IntStream.range(0, columns.size())
                .filter(i -> columns.get(i) != null)
                .min()
                .orElseThrow();
        throw createError(
            columns.get(presentIndex), "present", presentIndex, "missing", missingIndex);
      }
      mergeColumn(columns);
    }
    mergedColumns.addAll(unitsColumns);
    return IntStream.range(0, tables.size())
        .mapToObj(i ->
            new Table(
                tables.get(i).matchPath(),
                tables.get(i).rowShape(),
                mergedColumns.stream().map(columns -> columns.get(i)).toList()))
        .toList();
  }

  private void mergeColumn(List<Column> columns) {
    UnaryOperator<Datatype> widenType = findWidening(columns);
    Map<String, String> metadata = new TreeMap<>(columns.get(0).metadata());
    columns.forEach(column -> metadata.entrySet().retainAll(column.metadata().entrySet()));
    for (String key : ColumnMetadata.VALUE_KEYS) {
      List<String> values = columns.stream().map(column -> column.metadata().get(key)).toList();
      int index = findFirstDifference(values);
      if (index > 0 && key.equals(ColumnMetadata.UNITS)) {
        ColumnPath path = columns.get(0).path().resolveMember(key);
        unitsColumns.add(values.stream().map(units -> Column.ofConstant(path, units)).toList());
      } else if (index > 0) {
        throw createError(
            columns.get(0),
            describeMetadata(key, values.get(0)),
            0,
            describeMetadata(key, values.get(index)),
            index);
      }
    }
    mergedColumns.add(
        columns.stream()
            .map(column ->
                new Column(
                    column.path(),
                    column.source(),
                    column.offset(),
                    widenType.apply(column.type()),
                    metadata))
            .toList());
  }

  /** Returns the function that maps the type of each of {@code columns} to their common type. */
  private UnaryOperator<Datatype> findWidening(List<Column> columns) {
    if (findFirstDifference(createFields(columns, UnaryOperator.identity())) < 0) {
      return UnaryOperator.identity();
    }
    int index =
        findFirstDifference(createFields(columns, type -> widenNumbers(type, FloatType.FLOAT64)));
    if (index > 0) {
      throw createError(
          columns.get(0), describeType(columns.get(0)), 0, describeType(columns.get(index)), index);
    }
    NumericType commonType =
        findCommonType(columns.stream().flatMap(column -> findNumberType(column.type())).toList());
    return type -> widenNumbers(type, commonType);
  }

  private static List<Field> createFields(List<Column> columns, UnaryOperator<Datatype> mapType) {
    return columns.stream()
        .map(column -> ArrowTypes.createField("", mapType.apply(column.type()), Map.of()))
        .toList();
  }

  /** Returns the index of the first value that differs from the one at index 0, or -1. */
  private static int findFirstDifference(List<?> values) {
    return IntStream.range(1, values.size())
        .filter(i -> !Objects.equals(values.get(i), values.get(0)))
        .findFirst()
        .orElse(-1);
  }

  private static Stream<NumericType> findNumberType(Datatype type) {
    return type instanceof Datatype.Array || type instanceof Datatype.Sequence
        ? findNumberType(type.getChildTypes().get(0))
        : Stream.ofNullable(ConvertedType.fromType(type)).map(ConvertedType::outputType);
  }

  private static NumericType findCommonType(List<NumericType> types) {
    if (types.stream().allMatch(IntegerType.class::isInstance)) {
      return types.stream().max(Comparator.comparingLong(ArrowTypes::getFixedSize)).orElseThrow();
    }
    return types.stream().allMatch(NumericType::fitsInFloat)
        ? FloatType.FLOAT32
        : FloatType.FLOAT64;
  }

  /** Widens a number or a boolean, also in arrays. Any other type is returned unchanged. */
  private static Datatype widenNumbers(Datatype type, NumericType commonType) {
    if (type instanceof Datatype.Array array) {
      return new Datatype.Array(
          array.length(), array.stride(), widenNumbers(array.elementType(), commonType));
    } else if (type instanceof Datatype.Sequence sequence) {
      return new Datatype.Sequence(
          sequence.size(), widenNumbers(sequence.elementType(), commonType));
    }
    ConvertedType number = ConvertedType.fromType(type);
    return number == null || number.timeUnits() != null ? type : number.withOutputType(commonType);
  }

  private BadFileException createError(
      Column column, String first, int firstIndex, String second, int secondIndex) {
    return BadFileException.forMissingSelection(
        "Cannot concatenate the wildcard matches: column %s is %s for %s, but %s for %s. Use a narrower wildcard or, for timestamps among numbers, set decodeTimes=false."
            .formatted(
                String.join("/", column.path().names()),
                first,
                tables.get(firstIndex).matchPath(),
                second,
                tables.get(secondIndex).matchPath()));
  }

  private static String describeMetadata(String key, @Nullable String value) {
    return value == null ? "without " + key : "of %s '%s'".formatted(key, value);
  }

  private static String describeType(Column column) {
    return column.source() instanceof ColumnSource.Unreadable
        ? "unreadable"
        : column.type().toString();
  }
}
