package io.serac.connector.materialized;

import static io.trino.spi.StandardErrorCode.INVALID_VIEW;
import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;
import static java.util.Locale.ENGLISH;

import io.airlift.log.Logger;
import io.airlift.slice.Slice;
import io.serac.catalog.LoadedTable;
import io.serac.catalog.MaterializedView;
import io.serac.catalog.MaterializedViewDefinition;
import io.serac.connector.handle.SeracTableHandle;
import io.serac.connector.materialized.RefreshRecord.ViewVersion;
import io.serac.connector.write.TableWrites;
import io.serac.plan.AppendedFiles;
import io.serac.write.maintenance.SnapshotExpiry;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorInsertTableHandle;
import io.trino.spi.connector.ConnectorOutputMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.SchemaTableName;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/** One REFRESH MATERIALIZED VIEW. Rows and the record of their sources change in one commit, or not at all. */
final class MaterializedViewRefresh {
    static final String INCREMENTAL = "incremental_refresh_enabled";

    private static final Logger log = Logger.get(MaterializedViewRefresh.class);
    // Trino reports the time only in the view's own query, and table functions only if they are polymorphic.
    // A false match merely costs a refresh.
    private static final Pattern CHANGES_BY_ITSELF = Pattern.compile(
            "(?i)\\b(current_(date|time|timestamp|timezone|user|groups)|localtime|localtimestamp|tablesample)\\b|\\b(now\"?|table)\\s*\\(");

    private final MaterializedViewServices services;
    private final TableWrites writes;
    private final ConnectorSession session;
    private final MaterializedView view;
    private final SeracTableHandle storage;
    private final List<ConnectorViewDefinition> queries;
    private final RefreshRecord record;
    private final Optional<AppendedFiles> appended;

    /**
     * @param sources the tables as Trino's analysis saw them, before any was folded into another's scan
     * @param usedViews the views and materialized views that the query goes through
     * @param isRowByRow whether the query only filters and projects this catalog's rows
     */
    MaterializedViewRefresh(
            MaterializedViewServices services,
            TableWrites writes,
            ConnectorSession session,
            MaterializedView view,
            SeracTableHandle storage,
            List<SeracTableHandle> sources,
            Map<SchemaTableName, ConnectorViewDefinition> usedViews,
            boolean isRowByRow) {
        this.services = services;
        this.writes = writes;
        this.session = session;
        this.view = view;
        this.storage = storage;
        this.queries = Stream.concat(Stream.of(view.definition().asView(view.owner())), usedViews.values().stream())
                .toList();
        this.record = new RefreshRecord(
                RefreshRecord.VERSION,
                session.getStart(),
                view.definition().fingerprint(),
                sources.stream().map(SourceVersion::of).distinct().toList(),
                usedViews.entrySet().stream()
                        .map(used -> new ViewVersion(
                                used.getKey().getSchemaName(),
                                used.getKey().getTableName(),
                                MaterializedViewDefinition.fingerprint(used.getValue())))
                        .toList(),
                queries.stream()
                        .anyMatch(query -> CHANGES_BY_ITSELF
                                .matcher(query.getOriginalSql())
                                .find()));
        this.appended = isRowByRow && sources.size() == 1 && session.getProperty(INCREMENTAL, Boolean.class)
                ? appendedSinceLastRefresh(sources.getFirst())
                : Optional.empty();
    }

    ConnectorInsertTableHandle begin() {
        if (!new StorageColumns(services.types())
                .fit(view.definition(), storage.snapshot().schema())) {
            throw new TrinoException(
                    INVALID_VIEW,
                    "The storage table of materialized view %s has other columns than the view. Run CREATE OR REPLACE MATERIALIZED VIEW"
                            .formatted(view.name()));
        }
        Stream.concat(
                        record.tables().stream().map(SourceVersion::name),
                        record.views().stream().map(ViewVersion::name))
                .forEach(this::checkResolvedInOwnSchema);
        appended.ifPresent(files -> services.incrementalScans().restrict(session, files));
        return writes.beginRefresh(session, storage, appended.isPresent());
    }

    Optional<ConnectorOutputMetadata> finish(
            Collection<Slice> fragments,
            boolean hasForeignTables,
            boolean hasTableFunctions,
            boolean isNonDeterministic) {
        Optional<ConnectorOutputMetadata> output = writes.finishRefresh(
                session,
                fragments,
                appended.isPresent(),
                record.toSummary(hasForeignTables, hasTableFunctions, isNonDeterministic),
                this::checkNoConflict);
        try {
            expireOldSnapshots();
        } catch (RuntimeException e) {
            log.warn("Materialized view %s is refreshed, but keeps its old snapshots: %s", view.name(), e.getMessage());
        }
        return output;
    }

    private Optional<AppendedFiles> appendedSinceLastRefresh(SeracTableHandle source) {
        // Hidden columns, such as "$path", change when a compaction moves a row
        if (record.hasUnknownInputs()
                || queries.stream().anyMatch(query -> query.getOriginalSql().contains("\"$"))) {
            return Optional.empty();
        }
        return RefreshRecord.of(view, storage.table().metadata())
                .filter(last -> !last.hasUnknownInputs()
                        && last.tables().size() == 1
                        && Set.copyOf(last.views()).equals(Set.copyOf(record.views())))
                .map(last -> last.tables().getFirst())
                .filter(then -> then.name().equals(source.name())
                        && then.hasSameColumns(source.table().metadata()))
                .flatMap(SourceVersion::snapshotId)
                .flatMap(id -> AppendedFiles.since(source.table().staticTable(), source.snapshot(), id));
    }

    /** In a refresh, Trino resolves a bare name in the session's schema, not in the one where the view was defined. */
    private void checkResolvedInOwnSchema(SchemaTableName source) {
        boolean isNamedSchema = queries.stream()
                .anyMatch(query -> query.getSchema().equals(Optional.of(source.getSchemaName()))
                        || mentions(query, source.getSchemaName()));
        if (!isNamedSchema && mentions(queries.getFirst(), source.getTableName())) {
            throw new TrinoException(
                    INVALID_VIEW,
                    "The refresh of %s would read %s, which its definition does not mean. Refresh it in a session whose schema is %s"
                            .formatted(
                                    view.name(),
                                    source,
                                    view.definition()
                                            .schema()
                                            .orElse(view.name().getSchemaName())));
        }
    }

    private static boolean mentions(ConnectorViewDefinition query, String name) {
        return Pattern.compile("(?<!\\w)" + Pattern.quote(name.replace("\"", "\"\"")) + "(?!\\w)")
                .matcher(query.getOriginalSql().toLowerCase(ENGLISH))
                .find();
    }

    /** Only a full refresh may follow a commit that came between, and only another refresh of the same definition. */
    private void checkNoConflict(TableMetadata latest) {
        boolean isUnchanged = storage.version()
                .snapshotId()
                .equals(Optional.ofNullable(latest.currentSnapshot()).map(Snapshot::snapshotId));
        if (!isUnchanged
                && (appended.isPresent() || RefreshRecord.of(view, latest).isEmpty())) {
            throw new TrinoException(
                    TRANSACTION_CONFLICT,
                    "Materialized view %s was refreshed or replaced meanwhile".formatted(view.name()));
        }
    }

    private void expireOldSnapshots() {
        int most = services.config().getMaxSnapshotsToExpire();
        Instant olderThan = session.getStart()
                .minus(services.config().getSnapshotRetention().toJavaTime());
        if (most == 0
                || storage.table().metadata().snapshots().stream()
                        .noneMatch(snapshot -> snapshot.timestampMillis() < olderThan.toEpochMilli())) {
            return;
        }
        Optional<LoadedTable> refreshed = services.catalog().loadTable(session, storage.name());
        refreshed.ifPresent(table -> {
            int retained = Math.max(table.metadata().snapshots().size() - most, 1);
            services.maintenance()
                    .expiry()
                    .run(session, table, new SnapshotExpiry.Policy(olderThan, Optional.of(retained), false));
        });
    }
}
