package io.serac.connector.materialized;

import static io.trino.spi.connector.MaterializedViewFreshness.Freshness.FRESH;
import static io.trino.spi.connector.MaterializedViewFreshness.Freshness.FRESH_WITHIN_GRACE_PERIOD;
import static io.trino.spi.connector.MaterializedViewFreshness.Freshness.STALE;
import static io.trino.spi.connector.MaterializedViewFreshness.Freshness.UNKNOWN;

import io.airlift.log.Logger;
import io.serac.catalog.LoadedTable;
import io.serac.catalog.MaterializedView;
import io.serac.catalog.MaterializedViewDefinition;
import io.serac.catalog.TableMetadataFiles;
import io.serac.connector.catalog.Views;
import io.serac.connector.materialized.RefreshRecord.ViewVersion;
import io.serac.connector.read.TableResolver;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.MaterializedViewFreshness;
import io.trino.spi.connector.SchemaTableName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.iceberg.TableMetadata;

/** Compares what a materialized view's last refresh read with what the catalog holds now. */
final class FreshnessCheck {
    private static final Logger log = Logger.get(FreshnessCheck.class);
    private static final MaterializedViewFreshness UNCHANGED = new MaterializedViewFreshness(FRESH, Optional.empty());
    static final MaterializedViewFreshness NEVER_REFRESHED = new MaterializedViewFreshness(STALE, Optional.empty());

    private final ConnectorSession session;
    private final TableResolver tables;
    private final Views views;
    // Materialized views can come to read each other's storage
    private final Set<SchemaTableName> beingChecked = new HashSet<>();

    FreshnessCheck(ConnectorSession session, TableResolver tables, Views views) {
        this.session = session;
        this.tables = tables;
        this.views = views;
    }

    /** @param considerGracePeriod whether to spare the loading of sources while their changes would not matter */
    MaterializedViewFreshness of(MaterializedView view, boolean considerGracePeriod) {
        Optional<RefreshRecord> last = lastRefresh(view);
        if (last.isEmpty()) {
            return NEVER_REFRESHED;
        }
        RefreshRecord refresh = last.get();
        if (considerGracePeriod
                && view.definition()
                        .gracePeriod()
                        .map(period -> refresh.startTime().plus(period).isAfter(session.getStart()))
                        .orElse(true)) {
            return new MaterializedViewFreshness(FRESH_WITHIN_GRACE_PERIOD, Optional.empty());
        }
        if (!beingChecked.add(view.name())) {
            return unknown(refresh);
        }
        try {
            return ofSources(refresh);
        } finally {
            beingChecked.remove(view.name());
        }
    }

    private Optional<RefreshRecord> lastRefresh(MaterializedView view) {
        try {
            return tables.find(session, view.storage()).flatMap(table -> RefreshRecord.of(view, table.metadata()));
        } catch (TrinoException e) {
            if (!TableMetadataFiles.isDamage(e)) {
                throw e;
            }
            log.warn("Materialized view %s counts as stale: %s", view.name(), e.getMessage());
            return Optional.empty();
        }
    }

    private MaterializedViewFreshness ofSources(RefreshRecord refresh) {
        List<MaterializedViewFreshness> parts = new ArrayList<>();
        if (refresh.hasUnknownInputs()) {
            parts.add(unknown(refresh));
        }
        refresh.tables().forEach(table -> parts.add(unlessUnreadable(refresh, () -> ofTable(refresh, table))));
        refresh.views().forEach(view -> parts.add(unlessUnreadable(refresh, () -> ofView(refresh, view))));
        parts.removeIf(part -> part.getFreshness() == FRESH);
        if (parts.isEmpty()) {
            return UNCHANGED;
        }
        return new MaterializedViewFreshness(
                parts.stream().anyMatch(part -> part.getFreshness() == STALE) ? STALE : UNKNOWN,
                parts.stream()
                        .map(part -> part.getLastKnownFreshTime().orElse(refresh.startTime()))
                        .min(Comparator.<Instant>naturalOrder()));
    }

    private MaterializedViewFreshness ofTable(RefreshRecord refresh, SourceVersion source) {
        Optional<TableMetadata> now = tables.find(session, source.name()).map(LoadedTable::metadata);
        if (now.filter(source::isCurrent).isPresent()) {
            return UNCHANGED;
        }
        return new MaterializedViewFreshness(
                STALE, Optional.of(now.flatMap(source::leftAt).orElse(refresh.startTime())));
    }

    private MaterializedViewFreshness ofView(RefreshRecord refresh, ViewVersion source) {
        Optional<MaterializedView> inner = tables.findMaterializedView(session, source.name());
        Optional<String> definition = inner.map(view -> view.definition().fingerprint())
                .or(() -> views.get(session, source.name()).map(MaterializedViewDefinition::fingerprint));
        if (!definition.equals(Optional.of(source.definition()))) {
            return new MaterializedViewFreshness(STALE, Optional.of(refresh.startTime()));
        }
        // Rows that came from another view's storage are no fresher than that view
        return inner.filter(view ->
                        refresh.tables().stream().anyMatch(table -> table.name().equals(view.storage())))
                .map(view -> of(view, false))
                .orElse(UNCHANGED);
    }

    /** A user may be allowed the view and not its sources. */
    private static MaterializedViewFreshness unlessUnreadable(
            RefreshRecord refresh, Supplier<MaterializedViewFreshness> check) {
        try {
            return check.get();
        } catch (TrinoException e) {
            log.debug(e, "Cannot load a source of a materialized view");
            return unknown(refresh);
        }
    }

    private static MaterializedViewFreshness unknown(RefreshRecord refresh) {
        return new MaterializedViewFreshness(UNKNOWN, Optional.of(refresh.startTime()));
    }
}
