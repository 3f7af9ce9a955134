package io.serac.catalog.hive;

import io.serac.catalog.HiveViewText;
import io.serac.catalog.ViewStore;
import io.trino.hive.thrift.metastore.Table;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.ViewNotFoundException;
import java.util.Map;
import java.util.Optional;

/** Views in Trino's own encoding, which its Hive, Iceberg and Delta Lake connectors share. */
record HiveViews(HiveMetastore metastore) implements ViewStore {
    @Override
    public Optional<ConnectorViewDefinition> load(ConnectorSession session, SchemaTableName name) {
        return find(session, name)
                .map(entry -> HiveViewText.decode(name, entry.getViewOriginalText(), entry.getOwner()));
    }

    @Override
    public void create(
            ConnectorSession session, SchemaTableName name, ConnectorViewDefinition definition, boolean replace) {
        Table entry = HiveEntries.newView(name, definition.getOwner().orElse(session.getUser()), definition);
        Optional<Table> existing = replace ? find(session, name) : Optional.empty();
        if (existing.isPresent()) {
            metastore.alter(
                    session.getIdentity(), name, entry.setCatName(existing.get().getCatName()), Map.of());
        } else {
            metastore.create(session.getIdentity(), entry);
        }
    }

    @Override
    public void updateComments(ConnectorSession session, SchemaTableName name, ConnectorViewDefinition definition) {
        Table entry = existing(session, name);
        entry.setViewOriginalText(HiveViewText.encode(definition));
        metastore.alter(session.getIdentity(), name, entry, Map.of());
    }

    @Override
    public void rename(ConnectorSession session, SchemaTableName source, SchemaTableName target) {
        metastore.rename(session.getIdentity(), existing(session, source), target);
    }

    @Override
    public void drop(ConnectorSession session, SchemaTableName name) {
        metastore.drop(session.getIdentity(), existing(session, name));
    }

    private Optional<Table> find(ConnectorSession session, SchemaTableName name) {
        return metastore.find(session.getIdentity(), name).filter(HiveEntries::isTrinoView);
    }

    private Table existing(ConnectorSession session, SchemaTableName name) {
        return find(session, name).orElseThrow(() -> new ViewNotFoundException(name));
    }
}
