package io.serac.catalog.hive;

import com.google.common.base.Strings;
import io.serac.catalog.MaterializedViewEntries;
import io.serac.catalog.MaterializedViewEntry;
import io.trino.hive.thrift.metastore.Table;
import io.trino.spi.connector.MaterializedViewNotFoundException;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.security.ConnectorIdentity;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.iceberg.TableProperties;

/** The entries of materialized views, changed under the same locks as those of tables. */
record HiveMaterializedViewEntries(HiveMetastore metastore, boolean locksByDefault) implements MaterializedViewEntries {
    @Override
    public Optional<MaterializedViewEntry> find(ConnectorIdentity user, SchemaTableName name) {
        return metastore
                .find(user, name)
                .filter(HiveEntries::isMaterializedView)
                .map(HiveMaterializedViewEntries::read);
    }

    @Override
    public void create(ConnectorIdentity user, SchemaTableName name, MaterializedViewEntry entry) {
        Table table = HiveEntries.newViewEntry(name, user.getUser(), MaterializedViewEntry.EXPANDED_TEXT);
        metastore.create(user, write(table, entry));
    }

    @Override
    public void update(ConnectorIdentity user, SchemaTableName name, UnaryOperator<MaterializedViewEntry> change) {
        Table seen = existing(user, name);
        if (!needsLock(seen)) {
            Map<String, String> unchanged = HiveEntries.parameter(seen, HiveEntries.METADATA_LOCATION)
                    .map(HiveMetastore::pointsAt)
                    .orElse(Map.of());
            metastore.alter(user, name, write(seen, change.apply(read(seen))), unchanged);
            return;
        }
        try (HiveLock lock = metastore.lock(user, name)) {
            Table latest = existing(user, name);
            write(latest, change.apply(read(latest)));
            lock.checkHeld();
            metastore.alter(user, name, latest, Map.of());
        }
    }

    @Override
    public void rename(ConnectorIdentity user, SchemaTableName source, SchemaTableName target) {
        Table seen = existing(user, source);
        if (!needsLock(seen)) {
            metastore.rename(user, seen, target);
            return;
        }
        try (var _ = metastore.lock(user, source)) {
            metastore.rename(user, existing(user, source), target);
        }
    }

    @Override
    public void drop(ConnectorIdentity user, SchemaTableName name) {
        metastore.drop(user, existing(user, name));
    }

    private boolean needsLock(Table table) {
        return HiveEntries.parameter(table, TableProperties.HIVE_LOCK_ENABLED)
                .map(Boolean::parseBoolean)
                .orElse(locksByDefault);
    }

    private Table existing(ConnectorIdentity user, SchemaTableName name) {
        return metastore
                .find(user, name)
                .filter(HiveEntries::isMaterializedView)
                .orElseThrow(() -> new MaterializedViewNotFoundException(name));
    }

    private static MaterializedViewEntry read(Table table) {
        return new MaterializedViewEntry(
                Optional.ofNullable(Strings.emptyToNull(table.getOwner())),
                Strings.nullToEmpty(table.getViewOriginalText()),
                table.getParameters());
    }

    private static Table write(Table table, MaterializedViewEntry entry) {
        return table.setOwner(entry.owner().orElse(null))
                .setViewOriginalText(entry.originalText())
                .setParameters(new HashMap<>(entry.parameters()));
    }
}
