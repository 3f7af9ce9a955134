package io.serac.connector.catalog;

import static io.trino.spi.StandardErrorCode.UNSUPPORTED_TABLE_TYPE;

import com.google.inject.Inject;
import io.serac.catalog.SeracCatalog;
import io.trino.plugin.base.session.SessionPropertiesProvider;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.CatalogSchemaTableName;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.session.PropertyMetadata;
import java.util.List;
import java.util.Optional;

/** Sends the tables of a Hive Metastore or Glue that are not Iceberg tables to the catalog that reads them. */
public final class Redirections implements SessionPropertiesProvider {
    private static final String HIVE_CATALOG_NAME = "hive_catalog_name";

    private final SeracCatalog catalog;
    private final CatalogConfig config;

    @Inject
    public Redirections(SeracCatalog catalog, CatalogConfig config) {
        this.catalog = catalog;
        this.config = config;
    }

    @Override
    public List<PropertyMetadata<?>> getSessionProperties() {
        return List.of(PropertyMetadata.stringProperty(
                HIVE_CATALOG_NAME,
                "The catalog that reads the tables which are not Iceberg tables",
                config.getHiveCatalogName().orElse(null),
                true));
    }

    public Optional<CatalogSchemaTableName> redirect(ConnectorSession session, SchemaTableName name) {
        String target = session.getProperty(HIVE_CATALOG_NAME, String.class);
        if (target == null
                || (config.getType() != CatalogType.HIVE_METASTORE && config.getType() != CatalogType.GLUE)) {
            return Optional.empty();
        }
        // A table such as "t$partitions" goes where "t" does
        String table = name.getTableName().replaceFirst("(?<=.)\\$.*", "");
        try {
            catalog.loadTable(session, new SchemaTableName(name.getSchemaName(), table));
            return Optional.empty();
        } catch (TrinoException e) {
            // Any other failure is reported when the table is loaded for the query
            return isOtherFormat(e) ? Optional.of(new CatalogSchemaTableName(target, name)) : Optional.empty();
        }
    }

    static boolean isOn(ConnectorSession session) {
        return session.getProperty(HIVE_CATALOG_NAME, String.class) != null;
    }

    static boolean isOtherFormat(TrinoException failure) {
        return failure.getErrorCode().equals(UNSUPPORTED_TABLE_TYPE.toErrorCode());
    }
}
