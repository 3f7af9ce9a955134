package io.serac.connector.materialized;

import com.google.inject.Inject;
import io.serac.catalog.SeracCatalog;
import io.serac.connector.catalog.Listings;
import io.serac.connector.catalog.Views;
import io.serac.connector.maintenance.Maintenance;
import io.serac.connector.plan.IncrementalScans;
import io.serac.connector.write.TableAlterations;
import io.serac.connector.write.TableSettings;
import io.serac.type.TypeMapping;
import io.trino.spi.catalog.CatalogName;

/** What the statements on materialized views use of their node. */
public record MaterializedViewServices(
        CatalogName catalogName,
        SeracCatalog catalog,
        Views views,
        Listings listings,
        TypeMapping types,
        TableSettings settings,
        TableAlterations alterations,
        IncrementalScans incrementalScans,
        Maintenance maintenance,
        MaterializedViewConfig config) {
    @Inject
    public MaterializedViewServices {}
}
