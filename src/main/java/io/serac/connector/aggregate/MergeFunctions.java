package io.serac.connector.aggregate;

import static io.trino.spi.StandardErrorCode.FUNCTION_NOT_FOUND;

import com.google.common.base.Splitter;
import com.google.inject.Inject;
import io.serac.aggregate.function.AggregateDefinitions;
import io.serac.aggregate.function.PartialState;
import io.serac.expression.Column;
import io.serac.expression.Expression;
import io.serac.expression.value.NativeValues;
import io.serac.plan.AggregateCall;
import io.trino.spi.TrinoException;
import io.trino.spi.catalog.CatalogName;
import io.trino.spi.connector.CatalogSchemaName;
import io.trino.spi.expression.FunctionName;
import io.trino.spi.function.AggregationFunctionMetadata;
import io.trino.spi.function.AggregationImplementation;
import io.trino.spi.function.BoundSignature;
import io.trino.spi.function.FunctionDependencies;
import io.trino.spi.function.FunctionId;
import io.trino.spi.function.FunctionMetadata;
import io.trino.spi.function.FunctionProvider;
import io.trino.spi.function.SchemaFunctionName;
import io.trino.spi.function.Signature;
import io.trino.spi.type.RowType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeId;
import io.trino.spi.type.TypeManager;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The aggregations with which Trino merges a {@link PartialState} column into its call's result. Where Trino has none that
 * is exact, the catalog has a hidden one. Its name holds the call's function, result type and argument types, as in
 * {@code $merge:avg:row(double,bigint)}, so any node can build it from the name alone.
 */
public final class MergeFunctions implements FunctionProvider {
    private static final String SCHEMA = "system";
    private static final String PREFIX = "$merge";
    private static final char SEPARATOR = ':';

    private final CatalogName catalog;
    private final TypeManager typeManager;

    @Inject
    MergeFunctions(CatalogName catalog, TypeManager typeManager) {
        this.catalog = catalog;
        this.typeManager = typeManager;
    }

    /** The function of one argument that merges the call's partial states. A name with no catalog is built into Trino. */
    public FunctionName nameOf(AggregateCall call) {
        if (AggregateDefinitions.of(call).mergesWithItself(call)) {
            return new FunctionName(call.function());
        }
        // Only count takes a nested type, whose field names might not survive in a name. Its state is that of count(*).
        List<Type> types = Stream.concat(
                        Stream.of(call.type()), call.argumentTypes().stream().filter(NativeValues::isOrdered))
                .toList();
        String name = PREFIX
                + SEPARATOR
                + call.function()
                + SEPARATOR
                + RowType.anonymous(types).getTypeId().getId();
        return new FunctionName(Optional.of(new CatalogSchemaName(catalog.toString(), SCHEMA)), name);
    }

    public List<FunctionMetadata> find(SchemaFunctionName name) {
        if (!name.schemaName().equals(SCHEMA) || parse(name.functionName()).isEmpty()) {
            return List.of();
        }
        return List.of(metadata(new FunctionId(name.functionName())));
    }

    public FunctionMetadata metadata(FunctionId id) {
        PartialState partial = partialState(id);
        return FunctionMetadata.aggregateBuilder(id.toString())
                .functionId(id)
                .signature(Signature.builder()
                        .returnType(partial.call().type())
                        .argumentType(partial.type())
                        .build())
                .nullable()
                .hidden()
                .description("Merges partial states of " + partial.call().function())
                .build();
    }

    public AggregationFunctionMetadata aggregationMetadata(FunctionId id) {
        return AggregationFunctionMetadata.builder()
                .intermediateType(partialState(id).type())
                .build();
    }

    @Override
    public AggregationImplementation getAggregationImplementation(
            FunctionId id, BoundSignature signature, FunctionDependencies dependencies) {
        return MergeAggregation.implementation(partialState(id));
    }

    private PartialState partialState(FunctionId id) {
        return parse(id.toString())
                .map(PartialState::new)
                .orElseThrow(() -> new TrinoException(FUNCTION_NOT_FOUND, "Function not found: " + id));
    }

    /** A call that has the same partial state and result as those that the name was made for. */
    private Optional<AggregateCall> parse(String name) {
        List<String> parts = Splitter.on(SEPARATOR).splitToList(name);
        if (parts.size() != 3
                || !parts.getFirst().equals(PREFIX)
                || !(typeManager.getType(TypeId.of(parts.getLast())) instanceof RowType row)) {
            return Optional.empty();
        }
        List<Type> types = row.getFields().stream().map(RowType.Field::getType).toList();
        List<Expression> arguments = IntStream.range(1, types.size())
                .<Expression>mapToObj(index -> new Column(index, types.get(index)))
                .toList();
        AggregateCall call = new AggregateCall(parts.get(1), arguments, false, types.getFirst());
        return AggregateDefinitions.find(call.function())
                .filter(definition -> definition.accepts(call.argumentTypes()))
                .map(_ -> call);
    }
}
