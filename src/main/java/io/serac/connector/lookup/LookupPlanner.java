package io.serac.connector.lookup;

import com.google.common.collect.ImmutableList;
import com.google.inject.Inject;
import io.serac.aggregate.planning.EncodedSummaryPlan;
import io.serac.aggregate.planning.SummaryPlan;
import io.serac.connector.aggregate.AggregateSplits;
import io.serac.connector.handle.DimensionScan;
import io.serac.connector.handle.Lookup;
import io.serac.connector.handle.SeracTableHandle;
import io.serac.connector.session.SessionSettings;
import io.serac.connector.session.Shortcut;
import io.serac.expression.Column;
import io.serac.expression.Expression;
import io.serac.expression.Expressions;
import io.serac.expression.InLookup;
import io.serac.expression.value.NativeValues;
import io.serac.metrics.Counters;
import io.serac.plan.Estimator;
import io.serac.plan.FilePlanner;
import io.serac.plan.LookupKind;
import io.serac.plan.PlannedFile;
import io.serac.plan.PlannedManifest;
import io.serac.plan.ScanSpec;
import io.serac.plan.ScanUnit;
import io.serac.plan.TopN;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.predicate.Domain;
import io.trino.spi.type.TimeZoneKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Adds a join to a scan as a look-up. It goes by metadata alone, and by counts that are certain, so a dimension cannot have
 * more rows than it allowed. Whether the keys are unique it need not know: a worker handles repeated ones.
 */
public final class LookupPlanner {
    /** A dimension's units travel in the handle, to every task and into the query's history. */
    private static final int MAX_UNITS = 5_000;
    /** With more rows for each key than this, it is better to group the scan before the join multiplies its rows. */
    private static final int MAX_ROWS_PER_KEY = 4;

    private final FilePlanner planner;
    private final Estimator estimator;
    private final AggregateSplits aggregates;

    /**
     * @param keys over the fact table's scan
     * @param columns over the dimension's scan: one for each key, and then those to add
     */
    public record Request(
            LookupKind kind,
            SeracTableHandle fact,
            List<Expression> keys,
            SeracTableHandle dimension,
            List<Expression> columns) {
        List<Expression> dimensionKeys() {
            return columns.subList(0, keys.size());
        }
    }

    public sealed interface Outcome {}

    /** @param added the columns that the join adds, in the order of the request */
    public record Planned(SeracTableHandle table, List<Column> added) implements Outcome {}

    /** @param reason a clause that holds no literal and names no column */
    public record Refused(String reason) implements Outcome {}

    @Inject
    LookupPlanner(FilePlanner planner, Estimator estimator, AggregateSplits aggregates) {
        this.planner = planner;
        this.estimator = estimator;
        this.aggregates = aggregates;
    }

    public Outcome plan(ConnectorSession session, Request request) {
        Optional<String> obstacle = obstacle(session, request);
        if (obstacle.isPresent()) {
            return new Refused(obstacle.get());
        }
        SeracTableHandle dimension = request.dimension();
        List<PlannedManifest> manifests = ImmutableList.copyOf(plan(session, dimension));
        long rows = dimension
                .spec()
                .topN()
                .map(TopN::count)
                .orElseGet(() -> recordCount(manifests, LookupSettings.maxRows(session)));
        if (rows > LookupSettings.maxRows(session)) {
            return new Refused("the dimension's files have more rows than " + LookupSettings.MAX_ROWS);
        }
        if (dimension.spec().topN().isEmpty() && rows > recordCount(plan(session, request.fact()), rows)) {
            return new Refused("the dimension has more rows than the table that would look it up");
        }
        List<SummaryPlan> plans = dimension.spec().aggregation().isPresent()
                ? aggregates.plansOfOneOwner(session, dimension)
                : List.of(readingAll(manifests));
        if (plans.stream().mapToLong(SummaryPlan::unitCount).sum() > MAX_UNITS) {
            return new Refused("the dimension has more than %d files".formatted(MAX_UNITS));
        }
        DimensionFacts facts = new DimensionFacts(estimator, session, dimension, request.columns(), manifests, rows);
        if (request.kind() != LookupKind.SEMI && facts.rowsPerKey(request.dimensionKeys()) > MAX_ROWS_PER_KEY) {
            return new Refused("the dimension has many rows for each key");
        }
        return attach(request, plans, facts);
    }

    private static Optional<String> obstacle(ConnectorSession session, Request request) {
        SeracTableHandle dimension = request.dimension();
        ScanSpec spec = dimension.spec();
        if (!Shortcut.JOIN_PUSHDOWN.isOn(session)) {
            return Optional.of(Shortcut.JOIN_PUSHDOWN.propertyName() + " is false");
        }
        if (!isFilterOnly(request.fact().spec())) {
            return Optional.of("the table that would look the dimension up is aggregated or limited already");
        }
        boolean wholeGroups =
                spec.aggregation().filter(groups -> !groups.isPartial()).isPresent()
                        && spec.limit().isEmpty()
                        && dimension.lookups().isEmpty()
                        && request.columns().stream().allMatch(Column.class::isInstance);
        if (!isFilterOnly(spec) && !wholeGroups) {
            return Optional.of("the dimension is limited, or is more than the groups of one table");
        }
        // NaN joins with nothing, but is one group.
        if (request.keys().stream().map(Expression::type).anyMatch(NativeValues::isFloatingPoint)) {
            return Optional.of("a join key is of type real or double");
        }
        if (!Stream.concat(request.keys().stream(), request.columns().stream()).allMatch(LookupPlanner::isPlainValue)
                || !spec.aggregation().stream()
                        .flatMap(groups -> groups.inputs().stream())
                        .allMatch(input -> Expressions.zone(input).equals(TimeZoneKey.UTC_KEY))) {
            return Optional.of("a join key or a column of the dimension is nested, or is moved to a time zone");
        }
        // A task is given the credentials of one table.
        if (dimension.table().credentials().isPresent()
                        != request.fact().table().credentials().isPresent()
                || (dimension.table().credentials().isPresent()
                        && !dimension
                                .version()
                                .access()
                                .equals(request.fact().version().access()))) {
            return Optional.of("the catalog vends credentials for each table");
        }
        return Optional.empty();
    }

    private static boolean isFilterOnly(ScanSpec spec) {
        return spec.equals(ScanSpec.ALL_ROWS.withFilter(spec.filter()));
    }

    private static boolean isPlainValue(Expression expression) {
        return NativeValues.isOrdered(expression.type())
                && Expressions.zone(expression).equals(TimeZoneKey.UTC_KEY);
    }

    private static Planned attach(Request request, List<SummaryPlan> plans, DimensionFacts facts) {
        SeracTableHandle fact = request.fact();
        SeracTableHandle dimension = request.dimension();
        // A look-up does not depend on the order of its rows.
        ScanSpec spec = dimension
                .spec()
                .topN()
                .map(topN -> dimension.spec().withTopN(topN.withGuarantee(false)))
                .orElse(dimension.spec());
        Lookup lookup = new Lookup(
                request.kind(),
                request.keys(),
                new DimensionScan(
                        dimension.version(),
                        spec,
                        dimension.lookups(),
                        request.columns(),
                        plans.stream().map(EncodedSummaryPlan::of).toList()));
        int index = fact.lookups().size();
        List<Column> added = new ArrayList<>();
        Map<Integer, Long> distinctValues = new HashMap<>();
        Map<Integer, Domain> bounds = new HashMap<>();
        for (Expression column : lookup.addedColumns()) {
            int fieldId = InLookup.fieldId(index, added.size());
            added.add(new Column(fieldId, column.type()));
            distinctValues.put(fieldId, facts.distinctValues(column));
            facts.bounds(column).ifPresent(domain -> bounds.put(fieldId, domain));
        }
        long maxKeys = request.kind() == LookupKind.LEFT
                ? Long.MAX_VALUE
                : dimension.spec().topN().map(TopN::count).orElse(Long.MAX_VALUE);
        long expectedKeys =
                request.kind() == LookupKind.LEFT ? Long.MAX_VALUE : facts.keyCount(request.dimensionKeys());
        List<Expression> filter = new ArrayList<>(fact.spec().filter());
        filter.add(new InLookup(index, request.keys(), maxKeys, expectedKeys, distinctValues, bounds));
        return new Planned(fact.withSpec(fact.spec().withFilter(filter)).withLookup(lookup), added);
    }

    private Iterable<PlannedManifest> plan(ConnectorSession session, SeracTableHandle table) {
        return planner.plan(
                table.snapshot(), table.spec().filter(), SessionSettings.planOptions(session), new Counters());
    }

    /** Of the files that the filter leaves, deleted rows included. It stops counting once it is past {@code enough}. */
    private static long recordCount(Iterable<PlannedManifest> manifests, long enough) {
        long rows = 0;
        for (Iterator<PlannedManifest> rest = manifests.iterator(); rows <= enough && rest.hasNext(); ) {
            rows += rest.next().files().stream()
                    .mapToLong(PlannedFile::recordCount)
                    .sum();
        }
        return rows;
    }

    private static SummaryPlan readingAll(List<PlannedManifest> manifests) {
        List<ScanUnit> units = manifests.stream()
                .flatMap(manifest -> manifest.files().stream())
                .map(file -> ScanUnit.wholeFile(file.entry(), file.residual()))
                .toList();
        return new SummaryPlan(List.of(), List.of(), units, List.of());
    }
}
