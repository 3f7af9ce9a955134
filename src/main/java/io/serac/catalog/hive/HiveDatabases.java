package io.serac.catalog.hive;

import com.google.common.base.Strings;
import io.serac.catalog.CatalogErrors;
import io.serac.catalog.SchemaOwners;
import io.serac.catalog.SeracCatalog;
import io.trino.hive.thrift.metastore.AlreadyExistsException;
import io.trino.hive.thrift.metastore.Database;
import io.trino.spi.connector.SchemaNotFoundException;
import io.trino.spi.security.ConnectorIdentity;
import io.trino.spi.security.PrincipalType;
import io.trino.spi.security.TrinoPrincipal;
import java.util.Map;
import java.util.Optional;
import org.apache.thrift.TException;

/** The metastore's entries for schemas. */
record HiveDatabases(ThriftConnections connections, HiveSettings settings) implements SchemaOwners {
    Optional<Database> find(ConnectorIdentity user, String schema) {
        return connections
                .find(user, client -> client.getDatabase(settings.qualified(schema)))
                // The protocol reads some characters of a name as syntax
                .filter(database -> database.getName().equals(schema));
    }

    @Override
    public Optional<TrinoPrincipal> owner(ConnectorIdentity user, String schema) {
        Database database = existing(user, schema);
        String name = database.getOwnerName();
        if (Strings.isNullOrEmpty(name)) {
            return Optional.empty();
        }
        return switch (database.getOwnerType()) {
            case USER -> Optional.of(new TrinoPrincipal(PrincipalType.USER, name));
            case ROLE -> Optional.of(new TrinoPrincipal(PrincipalType.ROLE, name));
            case null, default -> Optional.empty();
        };
    }

    @Override
    public void createSchema(
            ConnectorIdentity user, String schema, Map<String, String> properties, TrinoPrincipal owner) {
        CatalogErrors.checkLength("Schema", schema, HiveMetastore.MAX_NAME_LENGTH);
        Database database = new Database()
                .setName(schema)
                .setCatalogName(settings.catalogName().orElse(null))
                .setLocationUri(properties.get(SeracCatalog.LOCATION))
                .setParameters(Map.of());
        try {
            connections.change(user, client -> client.createDatabase(ownedBy(database, owner)));
        } catch (AlreadyExistsException _) {
            throw CatalogErrors.schemaExists(schema);
        } catch (TException e) {
            throw connections.failure(e);
        }
    }

    @Override
    public void setOwner(ConnectorIdentity user, String schema, TrinoPrincipal owner) {
        Database database = ownedBy(existing(user, schema), owner);
        try {
            connections.change(user, client -> client.alterDatabase(settings.qualified(schema), database));
        } catch (TException e) {
            throw connections.failure(e);
        }
    }

    private Database existing(ConnectorIdentity user, String schema) {
        return find(user, schema).orElseThrow(() -> new SchemaNotFoundException(schema));
    }

    private static Database ownedBy(Database database, TrinoPrincipal owner) {
        return database.setOwnerName(owner.getName())
                .setOwnerType(
                        switch (owner.getType()) {
                            case USER -> io.trino.hive.thrift.metastore.PrincipalType.USER;
                            case ROLE -> io.trino.hive.thrift.metastore.PrincipalType.ROLE;
                        });
    }
}
