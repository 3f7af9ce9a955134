package io.serac.aggregate.execution;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.function.InvocationConvention.InvocationArgumentConvention.BLOCK_POSITION;
import static io.trino.spi.function.InvocationConvention.InvocationReturnConvention.FAIL_ON_NULL;
import static io.trino.spi.function.InvocationConvention.simpleConvention;

import com.google.common.base.Throwables;
import io.serac.expression.Column;
import io.serac.plan.Aggregation;
import io.serac.plan.TopN;
import io.trino.spi.Page;
import io.trino.spi.PageBuilder;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.block.PageBuilderStatus;
import io.trino.spi.connector.SortOrder;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeOperators;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Emits the first of an owner's groups, in order, as exactly one page. The keys break ties, so that all tasks which run
 * the same look-up choose the same groups.
 */
public final class TopGroups implements AggregationStepper {
    // The engine cuts larger pages, and its exchanges can then change the order of the parts.
    private static final long MAX_ORDERED_BYTES = PageBuilderStatus.DEFAULT_MAX_PAGE_SIZE_IN_BYTES / 2;

    private final long count;
    private final boolean mustStayInOrder;
    // The owner's pages hold the columns to emit, and then one for each of these comparisons.
    private final List<Type> emittedTypes;
    private final List<MethodHandle> comparisons = new ArrayList<>();
    private final AggregationStepper owner;

    private final Comparator<Page> order = (left, right) -> compare(left, 0, right);
    // One page for each group, the last in the order on top.
    private final PriorityQueue<Page> kept = new PriorityQueue<>(order.reversed());
    private long keptBytes;
    private boolean finished;

    /**
     * @param columns what to emit, as indexes among the keys followed by the calls
     * @param startOwner starts an owner that emits the given columns
     */
    public TopGroups(
            Aggregation aggregation,
            TopN topN,
            List<Integer> columns,
            TypeOperators operators,
            Function<List<Integer>, AggregationStepper> startOwner) {
        count = topN.count();
        mustStayInOrder = topN.guaranteed();
        emittedTypes = columns.stream().map(aggregation::outputType).toList();
        List<TopN.Key> sortKeys = new ArrayList<>(topN.keys());
        IntStream.range(0, aggregation.keys().size())
                .mapToObj(key -> new Column(key, aggregation.outputType(key)))
                .forEach(key -> sortKeys.add(new TopN.Key(key, SortOrder.ASC_NULLS_LAST)));
        List<Integer> needed = new ArrayList<>(columns);
        for (TopN.Key key : sortKeys) {
            Column output = (Column) key.expression();
            needed.add(output.fieldId());
            comparisons.add(operators.getOrderingOperator(
                    output.type(), key.order(), simpleConvention(FAIL_ON_NULL, BLOCK_POSITION, BLOCK_POSITION)));
        }
        owner = startOwner.apply(needed);
    }

    @Override
    public CompletableFuture<?> step() {
        Page groups = owner.takePage();
        if (groups == null) {
            return owner.step();
        }
        for (int position = 0; position < groups.getPositionCount(); position++) {
            if (kept.size() < count || compare(groups, position, kept.element()) < 0) {
                keep(groups.getSingleValuePage(position));
            }
        }
        return READY;
    }

    @Override
    public @Nullable Page takePage() {
        if (finished || !owner.isFinished()) {
            return null;
        }
        finished = true;
        PageBuilder page = new PageBuilder(kept.size(), emittedTypes);
        for (Page group : kept.stream().sorted(order).toList()) {
            page.declarePosition();
            for (int column = 0; column < emittedTypes.size(); column++) {
                Block value = group.getBlock(column);
                page.getBlockBuilder(column)
                        .append(value.getUnderlyingValueBlock(), value.getUnderlyingValuePosition(0));
            }
        }
        if (mustStayInOrder && kept.size() > 1 && page.getSizeInBytes() > MAX_ORDERED_BYTES) {
            throw new TrinoException(
                    NOT_SUPPORTED,
                    "The top groups of a joined subquery take more than %d bytes, so Trino might lose their order. Set the session property join_pushdown_enabled to false"
                            .formatted(MAX_ORDERED_BYTES));
        }
        return page.build();
    }

    @Override
    public boolean isFinished() {
        return finished;
    }

    @Override
    public long reservedBytes() {
        return owner.reservedBytes() + keptBytes;
    }

    @Override
    public void close() {
        finished = true;
        owner.close();
    }

    private void keep(Page group) {
        kept.add(group);
        keptBytes += group.getRetainedSizeInBytes();
        if (kept.size() > count) {
            keptBytes -= kept.remove().getRetainedSizeInBytes();
        }
    }

    private int compare(Page groups, int position, Page group) {
        try {
            int result = 0;
            for (int key = 0; result == 0 && key < comparisons.size(); key++) {
                int column = emittedTypes.size() + key;
                result = (int)
                        comparisons.get(key).invokeExact(groups.getBlock(column), position, group.getBlock(column), 0);
            }
            return result;
        } catch (Throwable e) {
            Throwables.throwIfUnchecked(e);
            throw new IllegalStateException(e);
        }
    }
}
