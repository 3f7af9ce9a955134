package io.serac.catalog;

import static io.serac.error.SeracErrorCode.ICEBERG_COMMIT_ERROR;
import static io.trino.spi.StandardErrorCode.ALREADY_EXISTS;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.StandardErrorCode.SCHEMA_NOT_EMPTY;
import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;

import io.trino.spi.TrinoException;
import io.trino.spi.connector.SchemaTableName;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;

/** The errors that every catalog words the same. */
public final class CatalogErrors {
    private CatalogErrors() {}

    public static TrinoException relationExists(SchemaTableName name) {
        return new TrinoException(ALREADY_EXISTS, "Table or view already exists: '%s'".formatted(name));
    }

    public static TrinoException schemaExists(String schema) {
        return new TrinoException(ALREADY_EXISTS, "Schema already exists: '%s'".formatted(schema));
    }

    public static TrinoException schemaNotEmpty(String schema) {
        return new TrinoException(SCHEMA_NOT_EMPTY, "Cannot drop non-empty schema '%s'".formatted(schema));
    }

    /** Runs a change to a view, and words the outcomes that catalogs report by Iceberg's exceptions. */
    public static void changeView(SchemaTableName name, Runnable change) {
        try {
            change.run();
        } catch (CommitFailedException e) {
            throw new TrinoException(TRANSACTION_CONFLICT, "View %s has changed meanwhile".formatted(name), e);
        } catch (CommitStateUnknownException e) {
            throw new TrinoException(
                    ICEBERG_COMMIT_ERROR,
                    "The change to %s may or may not have taken effect; look at the view before running the statement again: %s"
                            .formatted(name, e.getMessage()),
                    e);
        }
    }

    public static void checkLength(String kind, String name, int maxLength) {
        if (name.length() > maxLength) {
            throw new TrinoException(
                    NOT_SUPPORTED,
                    "%s name must be shorter than or equal to '%s' characters but got '%s'"
                            .formatted(kind, maxLength, name.length()));
        }
    }
}
