package io.serac.connector.read;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Locale.ENGLISH;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import io.serac.connector.handle.SeracColumnHandle;
import io.serac.connector.handle.SeracTableHandle;
import io.serac.expression.Column;
import io.serac.expression.Expression;
import io.serac.expression.Expressions;
import io.serac.expression.Literal;
import io.serac.expression.value.NativeValues;
import io.trino.spi.connector.AggregateFunction;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.expression.Call;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Constant;
import io.trino.spi.expression.FieldDereference;
import io.trino.spi.expression.Variable;
import io.trino.spi.type.RowType;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** Writes what Trino offered as short SQL-like text, with the table's column names and with or without its literals. */
final class ExpressionQuoter {
    private static final int MAX_LENGTH = 200;

    private static final Map<String, String> OPERATORS = ImmutableMap.<String, String>builder()
            .put("$and", "AND")
            .put("$or", "OR")
            .put("$equal", "=")
            .put("$not_equal", "<>")
            .put("$less_than", "<")
            .put("$less_than_or_equal", "<=")
            .put("$greater_than", ">")
            .put("$greater_than_or_equal", ">=")
            .put("$identical", "IS NOT DISTINCT FROM")
            .put("$add", "+")
            .put("$subtract", "-")
            .put("$multiply", "*")
            .put("$divide", "/")
            .put("$modulo", "%")
            .put("$like", "LIKE")
            .put("$in", "IN")
            .buildOrThrow();

    private final SeracTableHandle table;
    private final boolean showLiterals;
    private final Set<Integer> fieldIds = new HashSet<>();

    ExpressionQuoter(SeracTableHandle table, boolean showLiterals) {
        this.table = table;
        this.showLiterals = showLiterals;
    }

    /** The table's columns that the text so far names, or names a member of. */
    Set<String> quotedColumns() {
        return table.shape().schema().columns().stream()
                .filter(column -> !Collections.disjoint(
                        TypeUtil.indexById(Types.StructType.of(column)).keySet(), fieldIds))
                .map(column -> column.name().toLowerCase(ENGLISH))
                .collect(toImmutableSet());
    }

    String quote(ConnectorExpression expression, Map<String, ColumnHandle> variables) {
        StringBuilder text = new StringBuilder();
        append(text, expression, variables, false);
        return shorten(text.toString());
    }

    String quote(AggregateFunction call, Map<String, ColumnHandle> variables) {
        String arguments = call.getArguments().isEmpty()
                ? "*"
                : call.getArguments().stream()
                        .map(argument -> quote(argument, variables))
                        .collect(joining(", "));
        return call.getFunctionName() + "(" + (call.isDistinct() ? "DISTINCT " : "") + shorten(arguments)
                + (call.getSortItems().isEmpty() ? "" : " ORDER BY ...") + ")"
                + (call.getFilter().isEmpty() ? "" : " FILTER (...)");
    }

    String quote(List<Expression> expressions) {
        return shorten(expressions.stream().map(this::describe).collect(joining(", ")));
    }

    private String describe(Expression expression) {
        Set<Integer> inputs = Expressions.fieldIds(expression);
        fieldIds.addAll(inputs);
        if (showLiterals || expression instanceof Column) {
            return table.describe(expression);
        }
        // Serac's own expressions hold literals in many forms, such as patterns, zones and domains.
        return inputs.stream()
                .sorted()
                .map(fieldId -> table.describe(new Column(fieldId, expression.type())))
                .collect(joining(", ", "computed(", ")"));
    }

    /** Every level but the first adds text before it descends, so the length also limits the depth. */
    private void append(
            StringBuilder text,
            ConnectorExpression expression,
            Map<String, ColumnHandle> variables,
            boolean isOperand) {
        if (text.length() > MAX_LENGTH) {
            return;
        }
        switch (expression) {
            case Variable variable ->
                text.append(
                        variables.get(variable.getName()) instanceof SeracColumnHandle column
                                ? describe(column.expression())
                                : "_");
            case Constant constant ->
                text.append(
                        showLiterals && NativeValues.isOrdered(constant.getType())
                                ? new Literal(constant).format()
                                : "?");
            case FieldDereference member -> {
                text.append('(');
                append(text, member.getTarget(), variables, false);
                RowType.Field field =
                        ((RowType) member.getTarget().getType()).getFields().get(member.getField());
                text.append(").").append(field.getName().orElse("_"));
            }
            case Call call -> appendCall(text, call, variables, isOperand);
            default -> text.append("... -> ...");
        }
    }

    private void appendCall(StringBuilder text, Call call, Map<String, ColumnHandle> variables, boolean isOperand) {
        String name = call.getFunctionName().getName();
        String operator = call.getArguments().size() == 2 || name.equals("$and") || name.equals("$or")
                ? OPERATORS.get(name)
                : null;
        boolean enclosed = operator == null || isOperand;
        if (operator == null && !name.equals("$array")) {
            text.append(name.substring(name.lastIndexOf('$') + 1));
        }
        text.append(enclosed ? "(" : "");
        String separator = "";
        for (ConnectorExpression argument : call.getArguments()) {
            if (text.length() <= MAX_LENGTH) {
                text.append(separator);
                append(text, argument, variables, operator != null);
                separator = operator == null ? ", " : " " + operator + " ";
            }
        }
        if (name.equals("$cast") || name.equals("$try_cast")) {
            text.append(" AS ").append(call.getType().getDisplayName());
        }
        text.append(enclosed ? ")" : "");
    }

    private static String shorten(String text) {
        if (text.length() <= MAX_LENGTH) {
            return text;
        }
        int end = Character.isHighSurrogate(text.charAt(MAX_LENGTH - 1)) ? MAX_LENGTH - 1 : MAX_LENGTH;
        return text.substring(0, end) + "...";
    }
}
