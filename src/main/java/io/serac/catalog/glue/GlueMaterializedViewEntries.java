package io.serac.catalog.glue;

import com.google.common.base.Strings;
import io.serac.catalog.MaterializedViewEntries;
import io.serac.catalog.MaterializedViewEntry;
import io.trino.spi.connector.MaterializedViewNotFoundException;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.security.ConnectorIdentity;
import java.util.Optional;
import java.util.function.UnaryOperator;
import software.amazon.awssdk.services.glue.model.Table;
import software.amazon.awssdk.services.glue.model.TableInput;

/** The entries of materialized views, whose updates compare versions as those of tables do. */
record GlueMaterializedViewEntries(GlueMetastore metastore, GlueConnection glue) implements MaterializedViewEntries {
    static boolean isMaterializedView(Table entry) {
        return MaterializedViewEntry.isMaterializedView(
                entry.tableType(), entry.parameters().get(GlueEntries.COMMENT));
    }

    @Override
    public Optional<MaterializedViewEntry> find(ConnectorIdentity user, SchemaTableName name) {
        return find(name).map(GlueMaterializedViewEntries::read);
    }

    @Override
    public void create(ConnectorIdentity user, SchemaTableName name, MaterializedViewEntry entry) {
        TableInput empty = TableInput.builder()
                .tableType(GlueEntries.VIEW_TYPE)
                .viewExpandedText(MaterializedViewEntry.EXPANDED_TEXT)
                .build();
        glue.create(name, write(empty, entry));
    }

    @Override
    public void update(ConnectorIdentity user, SchemaTableName name, UnaryOperator<MaterializedViewEntry> change) {
        Table seen = existing(name);
        glue.update(name, seen, write(GlueEntries.copy(seen), change.apply(read(seen))));
    }

    @Override
    public void rename(ConnectorIdentity user, SchemaTableName source, SchemaTableName target) {
        metastore.rename(source, existing(source), target);
    }

    @Override
    public void drop(ConnectorIdentity user, SchemaTableName name) {
        existing(name);
        metastore.delete(name);
    }

    private Optional<Table> find(SchemaTableName name) {
        return metastore.find(name).filter(GlueMaterializedViewEntries::isMaterializedView);
    }

    private Table existing(SchemaTableName name) {
        return find(name).orElseThrow(() -> new MaterializedViewNotFoundException(name));
    }

    private static MaterializedViewEntry read(Table entry) {
        return new MaterializedViewEntry(
                Optional.ofNullable(Strings.emptyToNull(entry.owner())),
                Strings.nullToEmpty(entry.viewOriginalText()),
                entry.parameters());
    }

    private static TableInput write(TableInput base, MaterializedViewEntry entry) {
        return base.toBuilder()
                .owner(entry.owner().orElse(null))
                .viewOriginalText(entry.originalText())
                .parameters(entry.parameters())
                .build();
    }
}
