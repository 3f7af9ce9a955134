package io.serac.connector.aggregate;

import static com.google.common.collect.ImmutableMap.toImmutableMap;

import com.google.common.collect.ImmutableList;
import com.google.inject.Inject;
import io.serac.aggregate.planning.ClusterPlacement;
import io.serac.aggregate.planning.EncodedSummaryPlan;
import io.serac.aggregate.planning.KeyDivision;
import io.serac.aggregate.planning.SummaryPlan;
import io.serac.aggregate.planning.SummaryPlanner;
import io.serac.aggregate.summary.AggregationLayout;
import io.serac.aggregate.summary.SummaryLayout;
import io.serac.connector.handle.SeracTableHandle;
import io.serac.connector.session.SessionSettings;
import io.serac.metrics.Counters;
import io.serac.plan.Aggregation;
import io.serac.plan.FilePlanner;
import io.serac.plan.PlannedFile;
import io.serac.plan.PlannedManifest;
import io.serac.plan.ScanThreads;
import io.trino.spi.HostAddress;
import io.trino.spi.Node;
import io.trino.spi.NodeManager;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.FixedSplitSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Plans an aggregated scan: one owner, or one per node, each with its helpers; or many owners alone. */
public final class AggregateSplits {
    // How far above an even share of the rows one thread may be loaded.
    private static final double MAX_IMBALANCE = 1.5;

    private final FilePlanner planner;
    private final NodeManager nodeManager;
    private final Counters totals;
    private final AtomicLong queueCount = new AtomicLong();

    @Inject
    AggregateSplits(FilePlanner planner, NodeManager nodeManager, Counters totals) {
        this.planner = planner;
        this.nodeManager = nodeManager;
        this.totals = totals;
    }

    public ConnectorSplitSource create(ConnectorSession session, SeracTableHandle handle) {
        Aggregation aggregation = handle.spec().aggregation().orElseThrow();
        Counters counters = totals.newChild();
        List<PlannedManifest> manifests = plan(session, handle, counters);
        Map<String, HostAddress> workers = workers();
        List<String> nodes = List.copyOf(workers.keySet());

        if (aggregation.step() == Aggregation.Step.DIVIDED) {
            // The owners fill the threads, so they need no helpers.
            List<ConnectorSplit> owners = KeyDivision.finest(aggregation.keys(), manifests).assign(nodes).stream()
                    .map(batch -> splits(
                                    session,
                                    handle,
                                    planParts(
                                            handle,
                                            counters,
                                            part -> batch.files().forEach(part::add)),
                                    nodes.size() > 1 ? addressOf(batch.node(), workers) : List.of())
                            .getFirst())
                    .toList();
            return new MeteredSplitSource(new FixedSplitSource(owners), counters.toPlanningMetrics());
        }

        // Should the cluster have changed since the pushdown, one owner is slow but right.
        Optional<Map<String, List<PlannedFile>>> filesByNode = Optional.empty();
        if (nodes.size() > 1 && handle.spec().topN().isEmpty()) {
            ClusterPlacement placement =
                    new ClusterPlacement(aggregation, manifests, nodes, AggregateSettings.singleNodeMaxSize(session));
            filesByNode = placement.isSmall() ? Optional.empty() : placement.divide();
        }

        List<ConnectorSplit> splits = new ArrayList<>();
        if (filesByNode.isPresent()) {
            filesByNode
                    .get()
                    .forEach((node, files) -> splits.addAll(splits(
                            session,
                            handle,
                            planParts(handle, counters, part -> files.forEach(part::add)),
                            addressOf(node, workers))));
        } else {
            // All of a table's small aggregations go to one node, where they share their summaries.
            List<HostAddress> home = nodes.size() > 1
                    ? addressOf(ClusterPlacement.home(handle.name().toString(), nodes), workers)
                    : List.of();
            splits.addAll(
                    splits(session, handle, planParts(handle, counters, part -> manifests.forEach(part::add)), home));
        }
        return new MeteredSplitSource(new FixedSplitSource(splits), counters.toPlanningMetrics());
    }

    /** Whether no node would be left with much more than its share of a large scan. */
    boolean suitsCluster(ConnectorSession session, SeracTableHandle handle, Aggregation aggregation) {
        return placement(session, handle, aggregation)
                .map(placement -> placement.isSmall() || placement.divide().isPresent())
                .orElse(true);
    }

    /** The share of the rows in the largest set of a {@link KeyDivision}. Empty if that set would keep threads idle. */
    OptionalDouble largestShare(ConnectorSession session, SeracTableHandle handle, Aggregation aggregation) {
        if (aggregation.keys().isEmpty()) {
            return OptionalDouble.empty();
        }
        double share = KeyDivision.finest(aggregation.keys(), plan(session, handle, new Counters()))
                .largestShare();
        int threads = workers().size() * ScanThreads.CORES;
        return share < 1 && share * threads <= MAX_IMBALANCE ? OptionalDouble.of(share) : OptionalDouble.empty();
    }

    /** Whether an aggregated scan would have one owner. Only then can its groups be put in order. */
    public boolean hasOneOwner(ConnectorSession session, SeracTableHandle handle) {
        Aggregation aggregation = handle.spec().aggregation().orElseThrow();
        return aggregation.step() == Aggregation.Step.FINAL
                && placement(session, handle, aggregation)
                        .map(ClusterPlacement::isSmall)
                        .orElse(true);
    }

    public List<SummaryPlan> plansOfOneOwner(ConnectorSession session, SeracTableHandle handle) {
        Counters counters = new Counters();
        List<PlannedManifest> manifests = plan(session, handle, counters);
        return planParts(handle, counters, part -> manifests.forEach(part::add));
    }

    private static List<SummaryPlan> planParts(
            SeracTableHandle handle, Counters counters, Consumer<SummaryPlanner> addFiles) {
        List<SummaryPlan> plans = new ArrayList<>();
        for (SummaryLayout part :
                new AggregationLayout(handle.spec().aggregation().orElseThrow()).parts()) {
            SummaryPlanner partPlanner = new SummaryPlanner(part, handle.spec().filter(), counters);
            addFiles.accept(partPlanner);
            plans.add(partPlanner.finish());
        }
        return plans;
    }

    /** Empty unless there are several workers. */
    private Optional<ClusterPlacement> placement(
            ConnectorSession session, SeracTableHandle handle, Aggregation aggregation) {
        List<String> nodes = List.copyOf(workers().keySet());
        if (nodes.size() <= 1) {
            return Optional.empty();
        }
        return Optional.of(new ClusterPlacement(
                aggregation,
                plan(session, handle, new Counters()),
                nodes,
                AggregateSettings.singleNodeMaxSize(session)));
    }

    private List<PlannedManifest> plan(ConnectorSession session, SeracTableHandle handle, Counters counters) {
        return ImmutableList.copyOf(planner.plan(
                handle.snapshot(), handle.spec().filter(), SessionSettings.planOptions(session), counters));
    }

    private Map<String, HostAddress> workers() {
        return nodeManager.getWorkerNodes().stream()
                .collect(toImmutableMap(Node::getNodeIdentifier, Node::getHostAndPort, (first, _) -> first));
    }

    private static List<HostAddress> addressOf(String node, Map<String, HostAddress> workers) {
        return Optional.ofNullable(workers.get(node)).stream().toList();
    }

    private List<ConnectorSplit> splits(
            ConnectorSession session, SeracTableHandle handle, List<SummaryPlan> plans, List<HostAddress> addresses) {
        String queueId = session.getQueryId() + "." + queueCount.incrementAndGet();
        List<ConnectorSplit> splits = new ArrayList<>();
        splits.add(new AggregateSplit(
                queueId, plans.stream().map(EncodedSummaryPlan::of).toList(), addresses));
        // Every core gets a helper, since the owner also merges and waits
        int helpers = Math.max(ScanThreads.CORES, ScanThreads.of(handle.snapshot()) - 1);
        int units = plans.stream().mapToInt(SummaryPlan::unitCount).sum();
        for (int helper = 0; helper < Math.min(helpers, units - 1); helper++) {
            splits.add(new AggregateSplit(queueId, List.of(), addresses));
        }
        return splits;
    }
}
