package io.serac.connector.catalog;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

import io.trino.spi.TrinoException;
import io.trino.spi.connector.ColumnSchema;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.security.AccessDeniedException;
import java.util.List;

/** Trino applies row filters and column masks to scans, but not to what a function or a procedure takes from a table. */
public final class RowRestrictions {
    private RowRestrictions() {}

    /** Fails unless the user sees the table's rows as they are. */
    public static void checkNone(
            ConnectorAccessControl accessControl, SchemaTableName table, List<ColumnSchema> columns) {
        try {
            if (accessControl.getRowFilters(null, table).isEmpty()
                    && accessControl.getColumnMasks(null, table, columns).isEmpty()) {
                return;
            }
        } catch (TrinoException e) {
            // This is how the engine tells a connector that there are some
            if (!e.getErrorCode().equals(NOT_SUPPORTED.toErrorCode())) {
                throw e;
            }
        }
        throw new AccessDeniedException(
                "Cannot take the rows of %s as they are stored, since a row filter or a column mask applies"
                        .formatted(table));
    }
}
