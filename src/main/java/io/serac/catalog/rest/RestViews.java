package io.serac.catalog.rest;

import static io.serac.error.SeracErrorCode.ICEBERG_CATALOG_ERROR;

import com.google.common.base.Strings;
import io.serac.catalog.IcebergViewStore;
import io.serac.catalog.IcebergViews;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.ViewNotFoundException;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.NoSuchViewException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.view.BaseView;
import org.apache.iceberg.view.SQLViewRepresentation;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewOperations;

/** Views through the REST protocol's own endpoints. */
record RestViews(
        RestConnection connection,
        RestNames names,
        IcebergViews views,
        BiFunction<ConnectorSession, SchemaTableName, Optional<String>> newLocations)
        implements IcebergViewStore {
    @Override
    public Optional<ViewMetadata> find(ConnectorSession session, SchemaTableName name) {
        return operations(session, name).map(ViewOperations::current);
    }

    @Override
    public String newLocation(ConnectorSession session, SchemaTableName name) {
        return newLocations.apply(session, name).orElse("");
    }

    @Override
    public void add(ConnectorSession session, SchemaTableName name, ViewMetadata view) {
        TableIdentifier identifier = names.identifier(session, name);
        SQLViewRepresentation query =
                (SQLViewRepresentation) view.currentVersion().representations().getFirst();
        send(() -> connection.claim(
                session,
                name,
                (catalog, context) -> catalog.buildView(context, identifier)
                        .withSchema(view.schema())
                        .withQuery(query.dialect(), query.sql())
                        .withDefaultCatalog(view.currentVersion().defaultCatalog())
                        .withDefaultNamespace(view.currentVersion().defaultNamespace())
                        .withProperties(view.properties())
                        .withLocation(Strings.emptyToNull(view.location()))
                        .create()));
    }

    @Override
    public void rename(ConnectorSession session, SchemaTableName source, SchemaTableName target) {
        TableIdentifier from = names.identifier(session, source);
        TableIdentifier to = names.identifier(session, target);
        connection.claim(session, target, (catalog, context) -> {
            catalog.renameView(context, from, to);
            return to;
        });
        names.forget();
    }

    @Override
    public void drop(ConnectorSession session, SchemaTableName name) {
        TableIdentifier identifier = names.identifier(session, name);
        if (!connection
                .find(session, (catalog, context) -> catalog.dropView(context, identifier))
                .orElse(false)) {
            throw new ViewNotFoundException(name);
        }
        names.forget();
    }

    private Optional<ViewOperations> operations(ConnectorSession session, SchemaTableName name) {
        TableIdentifier identifier = names.identifier(session, name);
        return connection.find(
                session, (catalog, context) -> ((BaseView) catalog.loadView(context, identifier)).operations());
    }

    @Override
    public void update(ConnectorSession session, SchemaTableName name, UnaryOperator<ViewMetadata> change) {
        ViewOperations operations = operations(session, name).orElseThrow(() -> new ViewNotFoundException(name));
        ViewMetadata next = change.apply(operations.current());
        send(() -> operations.commit(operations.current(), next));
    }

    /** Tells the catalog's refusals from the failures that leave the outcome unknown. */
    private void send(Runnable request) {
        try {
            request.run();
        } catch (CommitFailedException | CommitStateUnknownException e) {
            throw e;
        } catch (RuntimeException e) {
            TrinoException failure = connection.failure(e);
            Throwable cause = failure.getCause();
            boolean isRefusal = !failure.getErrorCode().equals(ICEBERG_CATALOG_ERROR.toErrorCode())
                    || cause instanceof BadRequestException
                    || cause instanceof NotAuthorizedException
                    || cause instanceof NoSuchViewException;
            throw isRefusal ? failure : new CommitStateUnknownException(failure);
        }
    }
}
