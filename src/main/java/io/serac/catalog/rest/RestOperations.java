package io.serac.catalog.rest;

import io.serac.catalog.CatalogErrors;
import io.serac.catalog.CommitOutcome;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.TableNotFoundException;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.jspecify.annotations.Nullable;

/** Puts the commits of Iceberg's REST client under {@link CommitOutcome}. */
record RestOperations(SchemaTableName name, TableOperations delegate, RestConnection connection)
        implements TableOperations {
    @Override
    public TableMetadata current() {
        return delegate.current();
    }

    @Override
    public TableMetadata refresh() {
        try {
            return delegate.refresh();
        } catch (NoSuchTableException _) {
            throw new TableNotFoundException(name);
        } catch (RuntimeException e) {
            throw connection.failure(e);
        }
    }

    @Override
    public void commit(@Nullable TableMetadata base, TableMetadata next) {
        CommitOutcome.send(() -> send(base, next), () -> isVisible(base, next));
    }

    private boolean isVisible(@Nullable TableMetadata base, TableMetadata next) {
        try {
            return CommitOutcome.shows(delegate.refresh(), base, next);
        } catch (NoSuchTableException _) {
            return false;
        }
    }

    private void send(@Nullable TableMetadata base, TableMetadata next) {
        try {
            delegate.commit(base, next);
        } catch (CommitFailedException | CommitStateUnknownException e) {
            throw e;
        } catch (AlreadyExistsException _) {
            throw CatalogErrors.relationExists(name);
        } catch (BadRequestException
                | ForbiddenException
                | NotAuthorizedException
                | NoSuchTableException
                | NoSuchNamespaceException
                | UnsupportedOperationException e) {
            throw connection.failure(e);
        } catch (RuntimeException e) {
            throw new CommitStateUnknownException(connection.failure(e));
        }
    }

    @Override
    public FileIO io() {
        return delegate.io();
    }

    @Override
    public String metadataFileLocation(String fileName) {
        return delegate.metadataFileLocation(fileName);
    }

    @Override
    public LocationProvider locationProvider() {
        return delegate.locationProvider();
    }

    @Override
    public TableOperations temp(TableMetadata uncommitted) {
        return delegate.temp(uncommitted);
    }
}
