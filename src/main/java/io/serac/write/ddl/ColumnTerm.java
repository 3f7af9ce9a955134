package io.serac.write.ddl;

import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;
import static java.util.Locale.ENGLISH;

import com.google.common.primitives.Ints;
import io.serac.type.FieldNames;
import io.serac.type.TypeMapping;
import io.trino.spi.TrinoException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.UnboundTerm;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** A column, or a transform of one, as the properties {@code partitioning} and {@code sorted_by} spell it. */
record ColumnTerm(String column, int sourceId, Transform<?, ?> transform) {
    private static final String PLAIN_NAME = "[a-zA-Z_][a-zA-Z0-9_]*";
    private static final String NAME = "(" + PLAIN_NAME + "(?:\\." + PLAIN_NAME + ")*+|\"(?:[^\"]++|\"\")++\")";
    private static final Pattern IDENTITY = Pattern.compile(NAME);
    private static final Pattern CALL = Pattern.compile(
            "(?i)(year|month|day|hour|void|bucket|truncate)\\s*\\(\\s*" + NAME + "\\s*(?:,\\s*(\\d+)\\s*)?\\)");
    private static final Pattern PARAMETERIZED = Pattern.compile("(\\w+)\\[(\\d+)]");

    static ColumnTerm parse(Schema schema, String text, String property) {
        Matcher identity = IDENTITY.matcher(text.strip());
        Matcher call = CALL.matcher(text.strip());
        String name;
        String transform;
        if (identity.matches()) {
            name = identity.group(1);
            transform = "identity";
        } else if (call.matches() && hasRightArgument(call.group(1).toLowerCase(ENGLISH), call.group(3))) {
            name = call.group(2);
            transform = call.group(1) + (call.group(3) == null ? "" : "[" + call.group(3) + "]");
        } else {
            throw invalid(
                    property,
                    text,
                    "expected a column, year(c), month(c), day(c), hour(c), bucket(c, n), truncate(c, n) or void(c), with n from 1 to 2147483647");
        }
        name = name.startsWith("\"") ? name.substring(1, name.length() - 1).replace("\"\"", "\"") : name;
        NestedField field = FieldNames.find(schema, name);
        if (field == null) {
            throw invalid(property, text, "column not found: " + name);
        }
        ColumnTerm term = of(schema, field.fieldId(), Transforms.fromString(transform.toLowerCase(ENGLISH)));
        if (TypeMapping.flat(field.type()).isEmpty() || !term.transform.canTransform(field.type())) {
            throw invalid(property, text, "it does not apply to type " + field.type());
        }
        if (schema.accessorForField(field.fieldId()) == null) {
            throw invalid(property, text, "the field is inside an array or a map");
        }
        return term;
    }

    static ColumnTerm of(Schema schema, int sourceId, Transform<?, ?> transform) {
        return new ColumnTerm(schema.findColumnName(sourceId), sourceId, transform);
    }

    private static boolean hasRightArgument(String function, @Nullable String argument) {
        if (!function.equals("bucket") && !function.equals("truncate")) {
            return argument == null;
        }
        Integer number = argument == null ? null : Ints.tryParse(argument);
        return number != null && number > 0;
    }

    static TrinoException invalid(String property, String text, String reason) {
        return new TrinoException(
                INVALID_TABLE_PROPERTY, "Invalid %s field '%s': %s".formatted(property, text, reason));
    }

    boolean matches(PartitionField field) {
        return field.sourceId() == sourceId && field.transform().toString().equals(transform.toString());
    }

    UnboundTerm<?> toIceberg() {
        return transform.isIdentity() ? Expressions.ref(column) : Expressions.transform(column, transform);
    }

    /** The transform without its argument. */
    String function() {
        Matcher parameterized = PARAMETERIZED.matcher(transform.toString());
        return parameterized.matches() ? parameterized.group(1) : transform.toString();
    }

    int argument() {
        Matcher parameterized = PARAMETERIZED.matcher(transform.toString());
        return parameterized.matches() ? Integer.parseInt(parameterized.group(2)) : 0;
    }

    String toSql() {
        String name = column.matches(PLAIN_NAME) ? column : '"' + column.replace("\"", "\"\"") + '"';
        return transform.isIdentity()
                ? name
                : function() + "(" + name + (argument() == 0 ? "" : ", " + argument()) + ")";
    }
}
