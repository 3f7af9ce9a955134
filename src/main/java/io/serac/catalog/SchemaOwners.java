package io.serac.catalog;

import io.trino.spi.security.ConnectorIdentity;
import io.trino.spi.security.TrinoPrincipal;
import java.util.Map;
import java.util.Optional;

/** The owners of schemas, in a catalog that records them. */
public interface SchemaOwners {
    /** Empty when the schema has no owner that Trino can name. */
    Optional<TrinoPrincipal> owner(ConnectorIdentity user, String schema);

    void createSchema(ConnectorIdentity user, String schema, Map<String, String> properties, TrinoPrincipal owner);

    void setOwner(ConnectorIdentity user, String schema, TrinoPrincipal owner);
}
