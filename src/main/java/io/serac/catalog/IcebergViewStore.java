package io.serac.catalog;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

import io.serac.storage.Locations;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.SchemaTableName;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.iceberg.view.ViewMetadata;

/** Views as Iceberg's view specification has them. Failures are reported as {@link CommitOutcome} asks. */
public interface IcebergViewStore extends ViewStore {
    IcebergViews views();

    Optional<ViewMetadata> find(ConnectorSession session, SchemaTableName name);

    /** A folder for a new view. Empty text leaves the choice to the catalog's server. */
    String newLocation(ConnectorSession session, SchemaTableName name);

    void add(ConnectorSession session, SchemaTableName name, ViewMetadata view);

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
            add(session, name, views().create(name, definition, newLocation(session, name), _ -> {}));
        }
    }

    @Override
    default void createAt(
            ConnectorSession session,
            SchemaTableName name,
            ConnectorViewDefinition definition,
            String location,
            boolean replace) {
        Optional<String> existing = replace ? location(session, name) : Optional.empty();
        if (existing.isEmpty()) {
            add(session, name, views().create(name, definition, location, _ -> {}));
        } else if (Locations.canonical(existing.get()).equals(Locations.canonical(location))) {
            create(session, name, definition, true);
        } else {
            throw new TrinoException(
                    NOT_SUPPORTED, "Cannot change the location of view %s from '%s'".formatted(name, existing.get()));
        }
    }

    @Override
    default Optional<String> location(ConnectorSession session, SchemaTableName name) {
        return find(session, name).map(ViewMetadata::location);
    }

    @Override
    default void updateComments(ConnectorSession session, SchemaTableName name, ConnectorViewDefinition definition) {
        update(session, name, base -> views().withComments(base, definition));
    }
}
