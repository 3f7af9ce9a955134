package io.serac.connector.handle;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.collect.ImmutableSet;
import io.serac.catalog.LoadedTable;
import io.serac.expression.Expression;
import io.serac.manifest.TableSnapshot;
import io.serac.plan.PlanOptions;
import io.serac.plan.ScanSpec;
import io.serac.plan.TableShape;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.SchemaTableName;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;

/** One version of a table, and what was pushed into its scan. */
public final class SeracTableHandle implements ConnectorTableHandle {
    private final TableVersion version;
    private final ScanSpec spec;
    private final List<Lookup> lookups;
    private final @Nullable Planning planning;

    /**
     * What stays on the coordinator.
     *
     * @param columns the columns that the query reads, once the engine has said
     * @param filteredFieldIds the columns that the query filters on, here or in the engine
     * @param trustsStatistics false once a manifest is known to misstate a file
     */
    private record Planning(
            LoadedTable table,
            TableSnapshot snapshot,
            Optional<Set<SeracColumnHandle>> columns,
            Set<Integer> filteredFieldIds,
            boolean trustsStatistics) {}

    @JsonCreator
    public SeracTableHandle(
            @JsonProperty("version") TableVersion version,
            @JsonProperty("spec") ScanSpec spec,
            @JsonProperty("lookups") List<Lookup> lookups) {
        this(version, spec, lookups, null);
    }

    private SeracTableHandle(TableVersion version, ScanSpec spec, List<Lookup> lookups, @Nullable Planning planning) {
        this.version = version;
        this.spec = spec;
        this.lookups = List.copyOf(lookups);
        this.planning = planning;
    }

    public static SeracTableHandle create(
            SchemaTableName name, LoadedTable table, TableSnapshot snapshot, Optional<String> reference) {
        TableVersion version = new TableVersion(
                name,
                snapshot.snapshot().map(Snapshot::snapshotId),
                reference,
                TableShape.of(snapshot),
                table.access());
        return new SeracTableHandle(
                version, ScanSpec.ALL_ROWS, List.of(), new Planning(table, snapshot, Optional.empty(), Set.of(), true));
    }

    /** The engine's handle as ours. For a {@link DamagedTableHandle}, throws what is wrong with the table. */
    public static SeracTableHandle from(ConnectorTableHandle handle) {
        if (handle instanceof DamagedTableHandle damaged) {
            throw damaged.error();
        }
        return (SeracTableHandle) handle;
    }

    @JsonProperty
    public TableVersion version() {
        return version;
    }

    @JsonProperty
    public ScanSpec spec() {
        return spec;
    }

    /** The filter has an {@code InLookup} for each. */
    @JsonProperty
    public List<Lookup> lookups() {
        return lookups;
    }

    public SchemaTableName name() {
        return version.name();
    }

    public TableShape shape() {
        return version.shape();
    }

    /** On the coordinator only. */
    public LoadedTable table() {
        return planning().table();
    }

    /** On the coordinator only. */
    public TableSnapshot snapshot() {
        return planning().snapshot();
    }

    /** The columns that the query reads; empty stands for the table's own. On the coordinator only. */
    public Optional<Set<SeracColumnHandle>> columns() {
        return planning().columns();
    }

    /** On the coordinator only. */
    public Set<Integer> filteredFieldIds() {
        return planning().filteredFieldIds();
    }

    public SeracTableHandle withSpec(ScanSpec newSpec) {
        return new SeracTableHandle(version, newSpec, lookups, planning);
    }

    public SeracTableHandle withLookup(Lookup lookup) {
        return new SeracTableHandle(
                version,
                spec,
                Stream.concat(lookups.stream(), Stream.of(lookup)).toList(),
                planning);
    }

    public SeracTableHandle withColumns(Collection<SeracColumnHandle> columns) {
        return new SeracTableHandle(
                version,
                spec,
                lookups,
                new Planning(
                        table(),
                        snapshot(),
                        Optional.of(ImmutableSet.copyOf(columns)),
                        filteredFieldIds(),
                        planning().trustsStatistics()));
    }

    public SeracTableHandle withFilteredFieldIds(Set<Integer> fieldIds) {
        return new SeracTableHandle(
                version,
                spec,
                lookups,
                new Planning(
                        table(),
                        snapshot(),
                        columns(),
                        ImmutableSet.copyOf(fieldIds),
                        planning().trustsStatistics()));
    }

    public SeracTableHandle withoutStatistics() {
        return new SeracTableHandle(
                version, spec, lookups, new Planning(table(), snapshot(), columns(), filteredFieldIds(), false));
    }

    /** The session's options, as they apply to this scan. On the coordinator only. */
    public PlanOptions planOptions(PlanOptions ofSession) {
        return planning().trustsStatistics() ? ofSession : ofSession.withoutStatistics();
    }

    /** The expression as text, with its columns' names. */
    public String describe(Expression expression) {
        return expression.format(description()::columnName);
    }

    private Planning planning() {
        return requireNonNull(planning, "The handle has left the coordinator");
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SeracTableHandle that
                && version.equals(that.version)
                && spec.equals(that.spec)
                && lookups.equals(that.lookups)
                && Objects.equals(planning, that.planning);
    }

    @Override
    public int hashCode() {
        return Objects.hash(name(), version.snapshotId(), spec);
    }

    /** What EXPLAIN shows. */
    @Override
    public String toString() {
        return description().toString();
    }

    private ScanDescription description() {
        return new ScanDescription(version, spec, lookups);
    }
}
