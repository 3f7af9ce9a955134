package io.serac.catalog.glue;

import io.serac.catalog.HiveViewText;
import io.serac.catalog.ViewStore;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.ViewNotFoundException;
import java.util.Optional;
import software.amazon.awssdk.services.glue.model.Table;
import software.amazon.awssdk.services.glue.model.TableInput;

/** Views as the bundled connector stores them in Glue. */
record GlueViews(GlueMetastore metastore) implements ViewStore {
    static boolean isView(Table entry) {
        return HiveViewText.isView(entry.parameters(), entry.viewOriginalText());
    }

    @Override
    public Optional<ConnectorViewDefinition> load(ConnectorSession session, SchemaTableName name) {
        return find(name).map(entry -> HiveViewText.decode(name, entry.viewOriginalText(), entry.owner()));
    }

    @Override
    public void create(
            ConnectorSession session, SchemaTableName name, ConnectorViewDefinition definition, boolean replace) {
        TableInput entry = TableInput.builder()
                .tableType(GlueEntries.VIEW_TYPE)
                .owner(definition.getOwner().orElse(session.getUser()))
                .viewOriginalText(HiveViewText.encode(definition))
                .viewExpandedText(HiveViewText.EXPANDED_TEXT)
                .parameters(HiveViewText.PARAMETERS)
                .build();
        Optional<Table> existing = replace ? find(name) : Optional.empty();
        existing.ifPresentOrElse(seen -> metastore.update(name, seen, entry), () -> metastore.create(name, entry));
    }

    @Override
    public void updateComments(ConnectorSession session, SchemaTableName name, ConnectorViewDefinition definition) {
        Table seen = existing(name);
        metastore.update(
                name,
                seen,
                GlueEntries.copy(seen).toBuilder()
                        .viewOriginalText(HiveViewText.encode(definition))
                        .build());
    }

    @Override
    public void rename(ConnectorSession session, SchemaTableName source, SchemaTableName target) {
        metastore.rename(source, existing(source), target);
    }

    @Override
    public void drop(ConnectorSession session, SchemaTableName name) {
        existing(name);
        metastore.delete(name);
    }

    private Optional<Table> find(SchemaTableName name) {
        return metastore.find(name).filter(GlueViews::isView);
    }

    private Table existing(SchemaTableName name) {
        return find(name).orElseThrow(() -> new ViewNotFoundException(name));
    }
}
