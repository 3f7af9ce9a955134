package io.serac.connector.read;

import static java.util.Objects.requireNonNull;

import io.serac.connector.aggregate.AggregateSplits;
import io.serac.connector.handle.SeracColumnHandle;
import io.serac.connector.handle.SeracTableHandle;
import io.serac.connector.session.Shortcut;
import io.serac.expression.value.NativeValues;
import io.serac.plan.ScanSpec;
import io.serac.plan.TopN;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.LimitApplicationResult;
import io.trino.spi.connector.SortItem;
import io.trino.spi.connector.TopNApplicationResult;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Takes LIMIT and top-N as hints: the engine keeps its own operator, so a scan may return more rows than asked, in any
 * order. A guarantee would remove the engine's sort, and its exchanges do not keep a scan's pages in order. So only the
 * top groups that feed a join are guaranteed, since {@link JoinPushdown} is offered nothing but bare scans.
 */
final class OrderPushdown {
    /** The threshold keeps this many sort keys on the heap, outside the engine's accounting. */
    private static final long MAX_TOP_N = 50_000;

    /** The engine keeps fewer than 256 small rows in one page, and so in order, should an OFFSET lie below the join. */
    private static final long MAX_TOP_GROUPS = 250;

    private OrderPushdown() {}

    static Optional<LimitApplicationResult<ConnectorTableHandle>> applyLimit(
            ConnectorSession session, SeracTableHandle table, long limit) {
        ScanSpec spec = table.spec();
        if (!Shortcut.LIMIT_PUSHDOWN.isOn(session)
                || spec.isPartiallyAggregated()
                || spec.topN().isPresent()
                || (spec.limit().isPresent() && spec.limit().getAsLong() <= limit)) {
            return Optional.empty();
        }
        return Optional.of(new LimitApplicationResult<>(table.withSpec(spec.withLimit(limit)), false, false));
    }

    static Optional<TopNApplicationResult<ConnectorTableHandle>> applyTopN(
            ConnectorSession session,
            SeracTableHandle table,
            long count,
            List<SortItem> sortItems,
            Map<String, ColumnHandle> variables,
            AggregateSplits splits,
            SelfJoins selfJoins) {
        ScanSpec spec = table.spec();
        if (!Shortcut.TOP_N_PUSHDOWN.isOn(session)
                || spec.isPartiallyAggregated()
                || count < 1
                || count > MAX_TOP_N
                || spec.limit().isPresent()) {
            return Optional.empty();
        }
        List<TopN.Key> keys = sortItems.stream()
                .map(item -> new TopN.Key(
                        ((SeracColumnHandle) requireNonNull(variables.get(item.getName()))).expression(),
                        item.getSortOrder()))
                .toList();
        boolean ofGroups = spec.aggregation().isPresent();
        TopN topN = new TopN(count, keys);
        if (spec.topN().isPresent()) {
            boolean guaranteed = ofGroups
                    && spec.topN().get().withGuarantee(false).equals(topN)
                    && Shortcut.JOIN_PUSHDOWN.isOn(session)
                    && (spec.topN().get().guaranteed() || selfJoins.mayJoin(session, table));
            return guaranteed
                    ? Optional.of(new TopNApplicationResult<>(
                            table.withSpec(spec.withTopN(topN.withGuarantee(true))), true, false))
                    : Optional.empty();
        }
        boolean accepted = ofGroups
                ? count <= MAX_TOP_GROUPS
                        && spec.aggregation().get().keys().size() == 1
                        && splits.hasOneOwner(session, table)
                : NativeValues.isOrdered(keys.getFirst().expression().type());
        if (!accepted) {
            return Optional.empty();
        }
        if (ofGroups) {
            selfJoins.noteNewTopGroups(table);
        }
        return Optional.of(new TopNApplicationResult<>(table.withSpec(spec.withTopN(topN)), false, false));
    }
}
