package io.serac.catalog;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.SchemaTableName;
import java.util.Optional;

/** The views of a catalog, stored as the bundled connector stores them there. */
public interface ViewStore {
    /** Empty when there is no such view, or the name is a table's. */
    Optional<ConnectorViewDefinition> load(ConnectorSession session, SchemaTableName name);

    void create(ConnectorSession session, SchemaTableName name, ConnectorViewDefinition definition, boolean replace);

    /** As {@link #create}, with the view's metadata in this folder. */
    default void createAt(
            ConnectorSession session,
            SchemaTableName name,
            ConnectorViewDefinition definition,
            String location,
            boolean replace) {
        throw new TrinoException(
                NOT_SUPPORTED, "View %s cannot have a location: this catalog keeps views in no file".formatted(name));
    }

    /** The folder of the view's metadata, if it has one. */
    default Optional<String> location(ConnectorSession session, SchemaTableName name) {
        return Optional.empty();
    }

    /** Changes comments, and keeps what other engines have stored with the view. */
    void updateComments(ConnectorSession session, SchemaTableName name, ConnectorViewDefinition definition);

    void rename(ConnectorSession session, SchemaTableName source, SchemaTableName target);

    void drop(ConnectorSession session, SchemaTableName name);
}
