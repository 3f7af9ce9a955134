package io.serac.connector.catalog;

import io.serac.catalog.SeracCatalog;
import io.serac.storage.Locations;
import io.trino.spi.ErrorCodeSupplier;
import io.trino.spi.TrinoException;
import java.util.Map;
import java.util.Optional;

/** The property {@code location} of a schema or a view. */
final class LocationProperty {
    private LocationProperty() {}

    /** @param invalid is raised for a value that names no folder */
    static Optional<String> read(Map<String, Object> properties, ErrorCodeSupplier invalid) {
        if (!(properties.get(SeracCatalog.LOCATION) instanceof String location)) {
            return Optional.empty();
        }
        try {
            Locations.folder(location);
        } catch (TrinoException e) {
            throw new TrinoException(invalid, e.getMessage(), e);
        }
        return Optional.of(Locations.withoutTrailingSlashes(location));
    }
}
