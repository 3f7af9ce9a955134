package io.serac.catalog;

import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.SchemaTableName;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.iceberg.view.ViewMetadata;

/** Views as Iceberg's view specification has them. Failures are reported as {@link CommitOutcome} asks. */
public interface IcebergViewStore extends ViewStore {
    IcebergViews views();

    Optional<ViewMetadata> find(ConnectorSession session, SchemaTableName name);

    /** @param atLocation gives the view for the folder that the catalog chose */
    void add(ConnectorSession session, SchemaTableName name, Function<String, ViewMetadata> atLocation);

    void update(ConnectorSession session, SchemaTableName name, UnaryOperator<ViewMetadata> change);

    @Override
    default Optional<ConnectorViewDefinition> load(ConnectorSession session, SchemaTableName name) {
        return find(session, name)
                .filter(view -> !IcebergMaterializedViews.isMaterialized(view))
                .map(view -> views().toTrino(name, view));
    }

    @Override
    default void create(
            ConnectorSession session, SchemaTableName name, ConnectorViewDefinition definition, boolean replace) {
        if (replace && find(session, name).isPresent()) {
            update(session, name, base -> views().replace(name, base, definition, _ -> {}));
        } else {
            add(session, name, location -> views().create(name, definition, location, _ -> {}));
        }
    }

    @Override
    default void updateComments(ConnectorSession session, SchemaTableName name, ConnectorViewDefinition definition) {
        update(session, name, base -> views().withComments(base, definition));
    }
}
