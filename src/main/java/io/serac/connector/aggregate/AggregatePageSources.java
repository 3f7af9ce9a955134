package io.serac.connector.aggregate;

import com.google.inject.Inject;
import io.serac.aggregate.execution.AggregationHelper;
import io.serac.aggregate.execution.AggregationStepper;
import io.serac.aggregate.execution.FinalAggregation;
import io.serac.aggregate.execution.QueueRegistry;
import io.serac.aggregate.execution.SplitSummarizers;
import io.serac.aggregate.execution.TopGroups;
import io.serac.aggregate.planning.EncodedSummaryPlan;
import io.serac.aggregate.summary.AggregationLayout;
import io.serac.connector.handle.SeracColumnHandle;
import io.serac.plan.Aggregation;
import io.serac.plan.ScanSpec;
import io.serac.scan.TableScanner;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.type.TypeManager;
import io.trino.spi.type.TypeOperators;
import java.util.List;
import java.util.function.Function;

/** Starts the splits of final aggregations on a node. */
public final class AggregatePageSources {
    private final Summarizers summarizers;
    private final TypeOperators operators;
    private final QueueRegistry queues = new QueueRegistry();

    @Inject
    AggregatePageSources(Summarizers summarizers, TypeManager types) {
        this.summarizers = summarizers;
        operators = types.getTypeOperators();
    }

    public ConnectorPageSource create(
            ConnectorSession session,
            ConnectorSplit connectorSplit,
            ScanSpec spec,
            List<SeracColumnHandle> columns,
            TableScanner scanner) {
        AggregateSplit split = (AggregateSplit) connectorSplit;
        List<Integer> outputs = columns.stream().map(SeracColumnHandle::fieldId).toList();
        SplitSummarizers parts = summarizers(session, spec, scanner, false);
        AggregationStepper stepper = split.plans().isEmpty()
                ? new AggregationHelper(split.queueId(), parts, queues)
                : owner(session, split.queueId(), spec, split.plans(), outputs, parts);
        return new AggregatePageSource(stepper, scanner);
    }

    /** Each task aggregates a dimension for itself, and all must get the same rows. */
    public AggregationStepper dimensionOwner(
            ConnectorSession session,
            String queueId,
            ScanSpec spec,
            List<EncodedSummaryPlan> plans,
            List<Integer> outputs,
            TableScanner scanner) {
        return owner(session, queueId, spec, plans, outputs, summarizers(session, spec, scanner, true));
    }

    public AggregationStepper dimensionHelper(
            ConnectorSession session, String queueId, ScanSpec spec, TableScanner scanner) {
        return new AggregationHelper(queueId, summarizers(session, spec, scanner, true), queues);
    }

    private AggregationStepper owner(
            ConnectorSession session,
            String queueId,
            ScanSpec spec,
            List<EncodedSummaryPlan> plans,
            List<Integer> outputs,
            SplitSummarizers parts) {
        Aggregation aggregation = spec.aggregation().orElseThrow();
        Function<List<Integer>, AggregationStepper> owner = columns -> new FinalAggregation(
                new FinalAggregation.Request(
                        queueId,
                        new AggregationLayout(aggregation),
                        plans.stream().map(EncodedSummaryPlan::decode).toList(),
                        columns,
                        AggregateSettings.maxMemory(session),
                        groupLimit(spec)),
                parts,
                queues);
        return spec.topN().isPresent()
                ? new TopGroups(aggregation, spec.topN().get(), outputs, operators, owner)
                : owner.apply(outputs);
    }

    private SplitSummarizers summarizers(
            ConnectorSession session, ScanSpec spec, TableScanner scanner, boolean repeatable) {
        return new SplitSummarizers(
                scanner,
                new AggregationLayout(spec.aggregation().orElseThrow())
                        .parts().stream()
                                .map(part -> summarizers.create(session, part, scanner, groupLimit(spec), repeatable))
                                .toList());
    }

    /** Only a plain DISTINCT can stop early, as its groups are complete when first seen. */
    private static long groupLimit(ScanSpec spec) {
        return spec.aggregation().orElseThrow().calls().isEmpty()
                ? spec.limit().orElse(Long.MAX_VALUE)
                : Long.MAX_VALUE;
    }
}
