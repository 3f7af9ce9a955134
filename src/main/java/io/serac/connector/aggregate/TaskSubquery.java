package io.serac.connector.aggregate;

import static io.trino.spi.type.TypeUtils.readNativeValue;

import io.serac.aggregate.execution.AggregationStepper;
import io.serac.aggregate.execution.SharedResult;
import io.serac.connector.handle.Subquery;
import io.serac.scan.TableScanner;
import io.trino.spi.block.Block;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Type;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Runs a scan's subquery once for all of a task's splits, on their threads. */
public final class TaskSubquery {
    private static final List<Integer> KEY_COLUMN = List.of(0);

    private final AggregatePageSources aggregates;
    private final Subquery subquery;
    private final String queueId = UUID.randomUUID().toString();
    private final SharedResult result = new SharedResult();

    public TaskSubquery(AggregatePageSources aggregates, Subquery subquery) {
        this.aggregates = aggregates;
        this.subquery = subquery;
    }

    /**
     * @param scanner has the subquery's filter
     * @param rows opens the split, given the subquery's keys
     */
    public ConnectorPageSource before(
            ConnectorSession session, TableScanner scanner, Function<Domain, ConnectorPageSource> rows) {
        AggregationStepper waiter = result.await(
                () -> aggregates.owner(session, queueId, subquery.spec(), subquery.plans(), KEY_COLUMN, scanner),
                () -> aggregates.helper(session, queueId, subquery.spec(), scanner));
        return new ChainedPageSource(new AggregatePageSource(waiter, scanner), () -> rows.apply(keys()));
    }

    /** Null may be one of the top groups, but joins with nothing. */
    private Domain keys() {
        Type type = subquery.spec().aggregation().orElseThrow().outputType(0);
        Block keys = result.page().orElseThrow().getBlock(0);
        List<Object> values = IntStream.range(0, keys.getPositionCount())
                .filter(position -> !keys.isNull(position))
                .mapToObj(position -> readNativeValue(type, keys, position))
                .toList();
        return Domain.create(ValueSet.copyOf(type, values), false);
    }
}
