package dev.bowyer.sdk.internal.spark.function;

import static scala.jdk.javaapi.CollectionConverters.asJava;

import dev.bowyer.sdk.Option;
import dev.bowyer.sdk.internal.options.OptionNameValidator;
import dev.bowyer.sdk.internal.options.ResolvedOptions;
import dev.bowyer.sdk.internal.spark.plan.ScanPlanner;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.CreateMap;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/** The constant options of one call of a function, on the driver. */
public final class FunctionOptions {
  private final String functionName;
  private final Map<String, String> given = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private FunctionOptions(String functionName) {
    this.functionName = functionName;
  }

  /** Evaluates the options argument of a call, which is null if the call has none. */
  static FunctionOptions evaluate(String functionName, @Nullable Expression argument) {
    FunctionOptions options = new FunctionOptions(functionName);
    if (argument == null) {
      return options;
    }
    if (argument instanceof CreateMap literal && literal.foldable()) {
      // Spark casts the values of map() to one type, which fails for a number beside a string.
      List<Expression> entries = asJava(literal.children());
      for (int i = 0; i < entries.size(); i += 2) {
        options.addOption(
            String.valueOf(options.evaluateUncast(entries.get(i))),
            options.evaluateUncast(entries.get(i + 1)));
      }
      return options;
    }
    if (!argument.foldable()
        || !(argument.dataType() instanceof MapType type)
        || !isConvertibleToText(type.keyType())
        || !isConvertibleToText(type.valueType())
        || !(argument.eval(null) instanceof MapData map)) {
      throw options.createInvalidError(argument);
    }
    Object[] names = map.keyArray().toObjectArray(type.keyType());
    Object[] values = map.valueArray().toObjectArray(type.valueType());
    for (int i = 0; i < names.length; i++) {
      options.addOption(names[i].toString(), values[i]);
    }
    return options;
  }

  /**
   * Validates the options and reads their side files. Unlike a scan, a function rejects every other
   * option, except Hadoop settings for the side files' storage, whose names have a dot.
   *
   * @param declared the options of the format and of the function
   * @param commonNames the names of the common options that the function supports
   */
  public ResolvedOptions resolve(List<Option<?>> declared, List<String> commonNames) {
    List<String> supported =
        Stream.concat(declared.stream().map(Option::name), commonNames.stream()).toList();
    for (String name : given.keySet()) {
      if (!name.contains(".") && supported.stream().noneMatch(name::equalsIgnoreCase)) {
        throw new IllegalArgumentException(
            "%s does not support the option %s. %s"
                .formatted(
                    functionName,
                    name,
                    OptionNameValidator.findSimilarName(name, supported)
                        .map(similar -> "Did you mean " + similar + "?")
                        .orElse(
                            "Remove it. The options are: " + String.join(", ", supported) + ".")));
      }
    }
    String corruptColumn = SparkSession.active().sessionState().conf().columnNameOfCorruptRecord();
    return ResolvedOptions.resolve(declared, given, corruptColumn, createHadoopConf());
  }

  Configuration createHadoopConf() {
    return SparkSession.active()
        .sessionState()
        .newHadoopConfWithOptions(ScanPlanner.toScalaMap(given));
  }

  private @Nullable Object evaluateUncast(Expression constant) {
    Expression written =
        constant instanceof Cast cast && cast.getTagValue(Cast.USER_SPECIFIED_CAST()).isEmpty()
            ? cast.child()
            : constant;
    if (!isConvertibleToText(written.dataType())) {
      throw createInvalidError(written);
    }
    return written.eval(null);
  }

  private IllegalArgumentException createInvalidError(Expression argument) {
    return new IllegalArgumentException(
        "Invalid options for %s: %s. Expected a constant map of strings, such as map('name', 'value')."
            .formatted(functionName, argument.sql()));
  }

  private void addOption(String name, @Nullable Object value) {
    if (value == null) {
      throw new IllegalArgumentException(
          "Option %s of %s is null. Give it a value, or remove it.".formatted(name, functionName));
    }
    if (given.put(name, value.toString()) != null) {
      throw new IllegalArgumentException(
          "Option %s of %s is set twice, because names ignore letter case. Remove one."
              .formatted(name, functionName));
    }
  }

  /** Catalyst represents other types, such as dates, by numbers that no option expects. */
  private static boolean isConvertibleToText(DataType type) {
    return type instanceof StringType
        || type instanceof NumericType
        || type instanceof BooleanType
        || type instanceof NullType;
  }
}
