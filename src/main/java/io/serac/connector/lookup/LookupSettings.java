package io.serac.connector.lookup;

import com.google.inject.Inject;
import io.trino.plugin.base.session.SessionPropertiesProvider;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.session.PropertyMetadata;
import java.util.List;

/** The session property that limits look-ups. */
final class LookupSettings implements SessionPropertiesProvider {
    static final String MAX_ROWS = "lookup_max_rows";
    static final String MAX_ROWS_DESCRIPTION = "Leave a join to Trino if the dimension's files have more rows";
    // The keys of a column share one array.
    static final long MOST_ROWS = 100_000_000;

    private final LookupConfig config;

    @Inject
    LookupSettings(LookupConfig config) {
        this.config = config;
    }

    @Override
    public List<PropertyMetadata<?>> getSessionProperties() {
        return List.of(PropertyMetadata.longProperty(
                MAX_ROWS, MAX_ROWS_DESCRIPTION, config.getMaxRows(), LookupSettings::checkRows, false));
    }

    static long maxRows(ConnectorSession session) {
        return session.getProperty(MAX_ROWS, Long.class);
    }

    private static void checkRows(long rows) {
        if (rows < 0 || rows > MOST_ROWS) {
            throw new TrinoException(
                    StandardErrorCode.INVALID_SESSION_PROPERTY,
                    "%s must be from 0 to %d: %d".formatted(MAX_ROWS, MOST_ROWS, rows));
        }
    }
}
