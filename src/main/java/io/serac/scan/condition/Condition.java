package io.serac.scan.condition;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import io.airlift.slice.Slice;
import io.serac.expression.Expression;
import io.serac.expression.Expressions;
import io.serac.expression.FunctionCall;
import io.serac.expression.InDomain;
import io.serac.expression.Like;
import io.serac.expression.Literal;
import io.serac.format.Fields;
import io.serac.type.HiddenColumn;
import io.trino.spi.block.Block;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** A conjunct, with everything besides a file and its manifest entry that decides whether it is true for a row. */
public final class Condition {
    /** Each file's entry keeps the expression alive, so a long list of values would take more than it saves. */
    private static final long MAX_BYTES = 16 << 10;

    private static final long NODE_BYTES = 128;
    /** A function may hold a compiled pattern. */
    private static final long FUNCTION_BYTES = 1024;

    private final Expression conjunct;
    private final Set<Integer> fieldIds;
    private final HashCode columns;
    private final long retainedBytes;
    private final int hash;

    private Condition(Expression conjunct, Set<Integer> fieldIds, HashCode columns, long retainedBytes) {
        this.conjunct = conjunct;
        this.fieldIds = fieldIds;
        this.columns = columns;
        this.retainedBytes = retainedBytes;
        this.hash = 31 * conjunct.hashCode() + columns.hashCode();
    }

    /** Empty if the conjunct is not worth remembering, or reads a hidden column. */
    public static Optional<Condition> of(Expression conjunct, Schema schema, Optional<String> nameMapping) {
        Set<Integer> fieldIds = Expressions.fieldIds(conjunct);
        long bytes = estimateBytes(conjunct);
        if (fieldIds.isEmpty()
                || bytes > MAX_BYTES
                || fieldIds.stream().anyMatch(id -> HiddenColumn.byFieldId(id).isPresent())) {
            return Optional.empty();
        }
        // The columns' JSON has the ids, types and defaults of all their members.
        List<NestedField> read = fieldIds.stream()
                .sorted()
                .map(id -> Fields.path(schema, id).getFirst())
                .distinct()
                .toList();
        HashCode columns =
                Hashing.sha256().hashString(SchemaParser.toJson(new Schema(read)) + nameMapping.orElse(""), UTF_8);
        return Optional.of(new Condition(conjunct, fieldIds, columns, bytes));
    }

    private static long estimateBytes(Expression expression) {
        long own = switch (expression) {
            case InDomain test -> test.domain().getRetainedSizeInBytes();
            case Like like -> 2L * like.pattern().length();
            case Literal literal when literal.value() instanceof Slice slice -> slice.getRetainedSize();
            case Literal literal when literal.value() instanceof Block block -> block.getRetainedSizeInBytes();
            case FunctionCall _ -> FUNCTION_BYTES;
            default -> 0;
        };
        return NODE_BYTES
                + own
                + expression.arguments().stream()
                        .mapToLong(Condition::estimateBytes)
                        .sum();
    }

    Set<Integer> fieldIds() {
        return fieldIds;
    }

    long retainedBytes() {
        return retainedBytes;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Condition that
                && hash == that.hash
                && columns.equals(that.columns)
                && conjunct.equals(that.conjunct);
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
