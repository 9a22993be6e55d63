package dev.bowyer.sdk.internal.spark.function;

import static scala.jdk.javaapi.CollectionConverters.asScala;

import java.io.Serializable;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.Block;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeBlock;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.expressions.codegen.JavaCode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * The Catalyst expression of every {@link SqlFunction}. It implements no Catalyst trait, because
 * their members differ between Spark versions. It is not foldable, so that no plan holds a decoded
 * file as a literal.
 */
public final class FunctionCall extends Expression implements Serializable {
  private static final long serialVersionUID = 1;

  private final Expression argument;
  private final SharedEvaluator evaluator;

  /** Catalyst finds this constructor by reflection, and passes the product's elements. */
  public FunctionCall(Expression argument, SharedEvaluator evaluator) {
    this.argument = argument;
    this.evaluator = evaluator;
  }

  @Override
  public DataType dataType() {
    return DataTypes.createArrayType(evaluator.getRowType(), false);
  }

  @Override
  public boolean nullable() {
    return true;
  }

  @Override
  public boolean nullIntolerant() {
    return true;
  }

  /** Keeps the optimizer from moving a call before the filter or join that excludes bad values. */
  @Override
  public boolean throwable() {
    return true;
  }

  @Override
  public @Nullable Object eval(InternalRow row) {
    Object value = argument.eval(row);
    return value == null ? null : evaluator.apply(value);
  }

  /** The code names no class of the connector, which the compiler's class loader may not have. */
  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    ExprCode input = argument.genCode(context);
    String function = context.addReferenceObj("function", evaluator, Function.class.getName());
    String code =
        """
        ArrayData %2$s = %3$s ? null : (ArrayData) %5$s.apply(%4$s);
        boolean %1$s = %2$s == null;
        """
            .formatted(result.isNull(), result.value(), input.isNull(), input.value(), function);
    Block call = new CodeBlock(toSeq(List.of(code)), toSeq(List.<JavaCode>of()));
    return new ExprCode(input.code().$plus(call), result.isNull(), result.value());
  }

  @Override
  public String prettyName() {
    return evaluator.getName();
  }

  @Override
  public String toString() {
    return prettyName() + "(" + argument + ")";
  }

  @Override
  public Seq<Expression> children() {
    return toSeq(List.of(argument));
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return new FunctionCall(children.apply(0), evaluator);
  }

  @Override
  public int productArity() {
    return 2;
  }

  @Override
  public Object productElement(int index) {
    return List.of(argument, evaluator).get(index);
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof FunctionCall;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FunctionCall that
        && argument.equals(that.argument)
        && evaluator.equals(that.evaluator);
  }

  @Override
  public int hashCode() {
    return 31 * argument.hashCode() + evaluator.hashCode();
  }

  private static <T> Seq<T> toSeq(List<T> elements) {
    return asScala(elements).toList();
  }
}
