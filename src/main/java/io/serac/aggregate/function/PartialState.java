package io.serac.aggregate.function;

import static com.google.common.base.Preconditions.checkArgument;
import static io.trino.spi.type.BigintType.BIGINT;

import io.serac.aggregate.state.Measure;
import io.serac.plan.AggregateCall;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import io.trino.spi.block.Block;
import io.trino.spi.block.RowBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.type.RowType;
import io.trino.spi.type.Type;
import java.util.ArrayList;
import java.util.List;

/**
 * A call's state as one ordinary Trino column, which a Trino aggregation merges into the call's exact result. The column
 * is the state's only vector, or a row of its vectors. A null in it stands for no rows.
 */
public final class PartialState {
    private final AggregateCall call;
    private final List<Measure> measures;
    private final List<Type> fieldTypes;

    /** @param call not {@code DISTINCT}, since the argument of such a call is a key of the partial groups */
    public PartialState(AggregateCall call) {
        checkArgument(!call.distinct(), "a DISTINCT call has no partial state");
        this.call = call;
        measures = AggregateDefinitions.measures(call);
        fieldTypes = measures.stream()
                .flatMap(measure -> measure.stateTypes().stream())
                .toList();
    }

    public AggregateCall call() {
        return call;
    }

    public List<Measure> measures() {
        return measures;
    }

    public Type type() {
        return fieldTypes.size() == 1 ? fieldTypes.getFirst() : RowType.anonymous(fieldTypes);
    }

    /** @param states the state of each of the {@link #measures} */
    public Block encode(List<List<Vector>> states) {
        int groupCount = states.getFirst().getFirst().size();
        List<Block> fields = new ArrayList<>();
        for (int measure = 0; measure < measures.size(); measure++) {
            List<Type> types = measures.get(measure).stateTypes();
            List<Vector> state = states.get(measure);
            for (int index = 0; index < types.size(); index++) {
                fields.add(
                        index < state.size()
                                ? Vectors.toBlock(state.get(index), types.get(index))
                                : RunLengthEncodedBlock.create(BIGINT, 0L, groupCount));
            }
        }
        return fields.size() == 1
                ? fields.getFirst()
                : RowBlock.fromFieldBlocks(groupCount, fields.toArray(Block[]::new));
    }

    /** The inverse of {@link #encode}, for a column that has no nulls but those that it wrote. */
    public List<List<Vector>> decode(Block column) {
        List<Block> fields = fieldTypes.size() == 1 ? List.of(column) : RowBlock.getRowFieldsFromBlock(column);
        List<List<Vector>> states = new ArrayList<>();
        int field = 0;
        for (Measure measure : measures) {
            List<Vector> state = new ArrayList<>();
            for (Type type : measure.stateTypes()) {
                state.add(Vectors.flatten(Vectors.fromBlock(fields.get(field++), type)));
            }
            states.add(state);
        }
        return states;
    }
}
