package dev.bowyer.sdk.internal.spark.function;

import static scala.jdk.javaapi.CollectionConverters.asJava;

import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry$;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.Function1;
import scala.Tuple3;
import scala.collection.immutable.Seq;

/** Adds the functions of sources to Spark sessions. */
public final class FunctionRegistrar {
  private static final Logger LOG = LoggerFactory.getLogger(FunctionRegistrar.class);

  /** One of the values that {@code ExpressionInfo} accepts. */
  private static final String FUNCTION_SOURCE = "java_udf";

  private FunctionRegistrar() {}

  /** Adds the functions of {@code source} to a running session, as temporary functions. */
  public static void registerFunctions(FunctionProvider source, SparkSession session) {
    for (SqlFunction function : source.createSqlFunctions()) {
      validateName(function.name());
      session
          .sessionState()
          .functionRegistry()
          .createOrReplaceTempFunction(function.name(), createBuilder(function), FUNCTION_SOURCE);
    }
  }

  /**
   * Adds the functions of this jar's sources to a new session. Another jar's sources implement
   * another relocated {@link FunctionProvider}, and are not instantiated here.
   */
  static void injectFunctions(SparkSessionExtensions extensions) {
    ServiceLoader.load(DataSourceRegister.class, FunctionRegistrar.class.getClassLoader()).stream()
        .filter(provider -> FunctionProvider.class.isAssignableFrom(provider.type()))
        .forEach(provider -> {
          try {
            for (SqlFunction function : ((FunctionProvider) provider.get()).createSqlFunctions()) {
              injectFunction(function, extensions);
            }
          } catch (RuntimeException | LinkageError | ServiceConfigurationError e) {
            LOG.warn("Cannot register the SQL functions of {}.", provider.type().getName(), e);
          }
        });
  }

  private static void injectFunction(SqlFunction function, SparkSessionExtensions extensions) {
    String name = function.name();
    validateName(name);
    ExpressionInfo info =
        new ExpressionInfo(
            function.getClass().getName(),
            null,
            name,
            function.usage(),
            "",
            "",
            "",
            "",
            "",
            "",
            FUNCTION_SOURCE);
    extensions.injectFunction(
        new Tuple3<>(new FunctionIdentifier(name), info, createBuilder(function)));
  }

  private static void validateName(String name) {
    if (asJava(FunctionRegistry$.MODULE$.builtin().listFunction()).stream()
        .anyMatch(builtin -> builtin.funcName().equalsIgnoreCase(name))) {
      throw new IllegalArgumentException(
          "Cannot register the function %s, because Spark has one of that name. Rename the format."
              .formatted(name));
    }
  }

  private static Function1<Seq<Expression>, Expression> createBuilder(SqlFunction function) {
    return arguments -> createCall(function, asJava(arguments));
  }

  private static Expression createCall(SqlFunction function, List<Expression> arguments) {
    String name = function.name();
    if (arguments.isEmpty() || arguments.size() > 2) {
      throw new IllegalArgumentException(
          "Invalid number of arguments for %s: %s. Expected a value and an optional map of options."
              .formatted(name, arguments.size()));
    }
    Expression argument = arguments.get(0);
    FunctionOptions options =
        FunctionOptions.evaluate(name, arguments.size() == 2 ? arguments.get(1) : null);
    BoundFunction bound = function.bind(argument.dataType(), options);
    return new FunctionCall(bound.rewriteArgument(argument), new SharedEvaluator(name, bound));
  }
}
