package io.serac.aggregate.planning;

import io.serac.aggregate.state.CountingMeasure;
import io.serac.aggregate.state.Measure;
import io.serac.aggregate.summary.SummaryLayout;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Collects what metadata answers into {@link SummaryPlan#known}. */
final class KnownRows {
    private final SummaryLayout layout;
    private final Map<List<@Nullable Object>, Row> folded = new LinkedHashMap<>();
    private final List<Row> samples = new ArrayList<>();

    /**
     * @param values the keys, then for each measure the extreme, or null
     * @param counts for each measure the count, or zero
     */
    record Row(List<@Nullable Object> values, long[] counts) {}

    KnownRows(SummaryLayout layout) {
        this.layout = layout;
    }

    void fold(Row row) {
        Row first = folded.putIfAbsent(row.values(), row);
        if (first != null) {
            for (int measure = 0; measure < row.counts().length; measure++) {
                first.counts()[measure] += row.counts()[measure];
            }
        }
    }

    /** Adds the description of one row of a file whose live rows a worker will count. */
    void addSample(Row row) {
        samples.add(row);
    }

    List<Block> toBlocks() {
        List<Row> rows = new ArrayList<>(folded.values());
        rows.addAll(samples);
        if (rows.isEmpty()) {
            return List.of();
        }
        List<Block> blocks = new ArrayList<>();
        for (Type type : layout.keyTypes()) {
            int column = blocks.size();
            blocks.add(toBlock(type, rows, row -> row.values().get(column)));
        }
        for (Measure measure : layout.measures()) {
            int column = blocks.size();
            int index = column - layout.keys().size();
            blocks.add(toBlock(
                    measure.stateTypes().getFirst(),
                    rows,
                    measure instanceof CountingMeasure
                            ? row -> row.counts()[index]
                            : row -> row.values().get(column)));
        }
        return blocks;
    }

    static <T> Block toBlock(Type type, List<T> rows, Function<T, @Nullable Object> value) {
        BlockBuilder builder = type.createBlockBuilder(null, rows.size());
        for (T row : rows) {
            TypeUtils.writeNativeValue(type, builder, value.apply(row));
        }
        return builder.buildValueBlock();
    }
}
