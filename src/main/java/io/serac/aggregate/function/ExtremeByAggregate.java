package io.serac.aggregate.function;

import static io.airlift.slice.SizeOf.sizeOf;

import io.serac.aggregate.group.Groups;
import io.serac.aggregate.state.Accumulator;
import io.serac.aggregate.state.ExtremeMeasure;
import io.serac.aggregate.state.GroupArrays;
import io.serac.aggregate.state.GroupValues;
import io.serac.aggregate.state.Measure;
import io.serac.aggregate.state.Ranking;
import io.serac.expression.Expression;
import io.serac.expression.value.NativeValues;
import io.serac.plan.AggregateCall;
import io.serac.vector.LongVector;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import io.trino.spi.block.Block;
import io.trino.spi.type.Type;
import java.util.Comparator;
import java.util.List;

/** {@code min_by(value, key)} and {@code max_by(value, key)}. Null keys are ignored, and the first of equal keys wins. */
record ExtremeByAggregate(List<String> names, boolean maximum) implements AggregateDefinition {
    @Override
    public boolean accepts(List<Type> argumentTypes) {
        return argumentTypes.size() == 2 && argumentTypes.stream().allMatch(NativeValues::isOrdered);
    }

    @Override
    public boolean ignoresDuplicates() {
        return true;
    }

    @Override
    public List<Measure> measures(AggregateCall call) {
        return List.of(new ExtremeByMeasure(
                call.arguments().getFirst(), call.arguments().getLast(), maximum));
    }

    @Override
    public Block finish(AggregateCall call, List<List<Vector>> states) {
        return Vectors.toBlock(states.getFirst().getFirst(), call.type());
    }

    private record ExtremeByMeasure(Expression value, Expression key, boolean maximum) implements Measure {
        @Override
        public List<Expression> arguments() {
            return List.of(value, key);
        }

        @Override
        public List<Type> stateTypes() {
            return List.of(value.type(), key.type());
        }

        @Override
        public Accumulator newAccumulator() {
            return new BestRows(this);
        }

        @Override
        public int bytesPerGroup() {
            return GroupValues.bytesPerGroup(value.type()) + GroupValues.bytesPerGroup(key.type()) + Integer.BYTES;
        }

        @Override
        public long maxObjectBytes(int groupCount, List<Vector> values) {
            return GroupValues.maxObjectBytes(groupCount, values.getFirst())
                    + GroupValues.maxObjectBytes(groupCount, values.getLast());
        }
    }

    /** Finds each group's best row of a batch first, so that input in the key's order does not copy every value. */
    private static final class BestRows implements Accumulator {
        private final Type keyType;
        private final Ranking ranking;
        private final Comparator<Object> bestFirst;
        private final GroupValues values;
        private final GroupValues keys;
        // One more than the row of the current batch that leads each group. Zero if none does, and between batches.
        private int[] leaders = new int[0];

        BestRows(ExtremeByMeasure measure) {
            keyType = measure.key().type();
            ranking = new Ranking(keyType, measure.maximum());
            bestFirst = new ExtremeMeasure(measure.key(), measure.maximum()).bestFirst();
            values = new GroupValues(measure.value().type());
            keys = new GroupValues(keyType);
        }

        @Override
        public void add(Groups groups, List<Vector> arguments) {
            values.grow(groups.count());
            keys.grow(groups.count());
            leaders = GroupArrays.atLeast(leaders, groups.count());
            Vector candidates = Vectors.flatten(arguments.getLast());
            if (candidates instanceof LongVector longs && keys.holdsOnlyLongs()) {
                findLeadersByRank(groups, longs);
            } else {
                findLeadersByComparison(groups, candidates);
            }
            boolean fewGroups = groups.count() <= groups.rows();
            for (int index = 0; index < (fewGroups ? groups.count() : groups.rows()); index++) {
                int group = fewGroups ? index : groups.ids()[index];
                if (leaders[group] > 0) {
                    values.set(group, arguments.getFirst(), leaders[group] - 1);
                    keys.set(group, candidates, leaders[group] - 1);
                    leaders[group] = 0;
                }
            }
        }

        @Override
        public void merge(Groups groups, List<Vector> state) {
            add(groups, state);
        }

        @Override
        public List<Vector> state(int groupCount) {
            return List.of(values.toVector(groupCount), keys.toVector(groupCount));
        }

        @Override
        public long retainedBytes() {
            return values.retainedBytes() + keys.retainedBytes() + sizeOf(leaders);
        }

        private void findLeadersByRank(Groups groups, LongVector candidates) {
            int[] ids = groups.ids();
            long[] longs = candidates.values();
            for (int row = 0; row < groups.rows(); row++) {
                if (!candidates.isNull(row)) {
                    int group = ids[row];
                    int leader = leaders[group];
                    long best = leader > 0 ? longs[leader - 1] : keys.getLong(group);
                    if (ranking.rank(longs[row]) < ranking.rank(best) || (leader == 0 && keys.isNull(group))) {
                        leaders[group] = row + 1;
                    }
                }
            }
        }

        private void findLeadersByComparison(Groups groups, Vector candidates) {
            int[] ids = groups.ids();
            for (int row = 0; row < groups.rows(); row++) {
                Object candidate = Vectors.nativeValue(candidates, keyType, row);
                if (candidate != null) {
                    int leader = leaders[ids[row]];
                    Object best = leader > 0
                            ? Vectors.nativeValue(candidates, keyType, leader - 1)
                            : keys.getNative(ids[row]);
                    if (best == null || bestFirst.compare(candidate, best) < 0) {
                        leaders[ids[row]] = row + 1;
                    }
                }
            }
        }
    }
}
