package io.serac.connector.write;

import com.google.common.collect.ImmutableList;
import com.google.inject.Inject;
import io.serac.catalog.SeracCatalog;
import io.serac.catalog.rest.RestCatalog;
import io.serac.connector.handle.SeracColumnHandle;
import io.serac.connector.handle.SeracTableHandle;
import io.serac.write.commit.Committer;
import io.serac.write.ddl.SchemaChange;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ColumnPosition;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.type.Type;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdateProperties;

/** ALTER TABLE and COMMENT: the changes to a table's schema and properties. */
public final class TableAlterations {
    private final Committer committer;
    private final TableSettings settings;
    private final boolean specsAreEditable;

    @Inject
    TableAlterations(Committer committer, TableSettings settings, SeracCatalog catalog) {
        this.specsAreEditable = !(catalog instanceof RestCatalog);
        this.committer = committer;
        this.settings = settings;
    }

    public void setTableProperties(
            ConnectorSession session, ConnectorTableHandle table, Map<String, Optional<Object>> properties) {
        alter(session, table, transaction -> settings.update(transaction, properties));
    }

    public void setTableComment(ConnectorSession session, ConnectorTableHandle table, Optional<String> comment) {
        alter(session, table, transaction -> {
            UpdateProperties update = transaction.updateProperties();
            comment.ifPresentOrElse(
                    text -> update.set(TableProperties.COMMENT, text), () -> update.remove(TableProperties.COMMENT));
            update.commit();
        });
    }

    public void addColumn(
            ConnectorSession session, ConnectorTableHandle table, ColumnMetadata column, ColumnPosition position) {
        alterSchema(session, table, change -> change.addColumn(column, position));
    }

    public void addField(
            ConnectorSession session,
            ConnectorTableHandle table,
            List<String> parentPath,
            String name,
            Type type,
            boolean ignoreExisting) {
        alterSchema(session, table, change -> change.addField(fieldId(table, parentPath), name, type, ignoreExisting));
    }

    public void renameColumn(
            ConnectorSession session, ConnectorTableHandle table, ColumnHandle column, String newName) {
        alterSchema(session, table, change -> change.rename(fieldId(column), newName));
    }

    public void renameField(ConnectorSession session, ConnectorTableHandle table, List<String> path, String newName) {
        alterSchema(session, table, change -> change.rename(fieldId(table, path), newName));
    }

    public void dropColumn(ConnectorSession session, ConnectorTableHandle table, ColumnHandle column) {
        alterSchema(session, table, change -> change.drop(fieldId(column)));
    }

    public void dropField(
            ConnectorSession session, ConnectorTableHandle table, ColumnHandle column, List<String> memberPath) {
        List<String> path = ImmutableList.<String>builder()
                .add(((SeracColumnHandle) column).name())
                .addAll(memberPath)
                .build();
        alterSchema(session, table, change -> change.drop(fieldId(table, path)));
    }

    public void setColumnType(ConnectorSession session, ConnectorTableHandle table, ColumnHandle column, Type type) {
        alterSchema(session, table, change -> change.setType(fieldId(column), type));
    }

    public void setFieldType(ConnectorSession session, ConnectorTableHandle table, List<String> path, Type type) {
        alterSchema(session, table, change -> change.setType(fieldId(table, path), type));
    }

    public void setColumnComment(
            ConnectorSession session, ConnectorTableHandle table, ColumnHandle column, Optional<String> comment) {
        alterSchema(session, table, change -> change.setComment(fieldId(column), comment));
    }

    public void setDefaultValue(
            ConnectorSession session, ConnectorTableHandle table, ColumnHandle column, String value) {
        alterSchema(session, table, change -> change.setDefault(fieldId(column), value));
    }

    public void dropDefaultValue(ConnectorSession session, ConnectorTableHandle table, ColumnHandle column) {
        setDefaultValue(session, table, column, "NULL");
    }

    public void dropNotNullConstraint(ConnectorSession session, ConnectorTableHandle table, ColumnHandle column) {
        alterSchema(session, table, change -> change.dropNotNull(fieldId(column)));
    }

    private void alterSchema(ConnectorSession session, ConnectorTableHandle table, Consumer<SchemaChange> change) {
        alter(
                session,
                table,
                transaction -> SchemaChange.apply(
                        transaction, session.getTimeZoneKey().getZoneId(), specsAreEditable, change));
    }

    private void alter(ConnectorSession session, ConnectorTableHandle table, Consumer<Transaction> change) {
        committer.alter(
                session, SeracTableHandle.from(table).table(), "alter", commit -> change.accept(commit.transaction()));
    }

    private static int fieldId(ColumnHandle column) {
        return ((SeracColumnHandle) column).fieldId();
    }

    private static int fieldId(ConnectorTableHandle table, List<String> path) {
        return SchemaChange.fieldId(SeracTableHandle.from(table).snapshot().schema(), path);
    }
}
