package io.serac.catalog.rest;

import static io.serac.error.SeracErrorCode.ICEBERG_CATALOG_ERROR;
import static io.serac.error.SeracErrorCode.ICEBERG_MISSING_METADATA;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.StandardErrorCode.PERMISSION_DENIED;

import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableMap;
import com.google.common.hash.Hashing;
import io.airlift.json.JsonCodec;
import io.airlift.log.Logger;
import io.serac.catalog.CatalogErrors;
import io.serac.storage.StorageFactory;
import io.trino.spi.TrinoException;
import io.trino.spi.classloader.ThreadContextClassLoader;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaNotFoundException;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.security.ConnectorIdentity;
import java.io.IOException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.catalog.SessionCatalog.SessionContext;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NoSuchViewException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTClient;
import org.apache.iceberg.rest.RESTSessionCatalog;
import org.apache.iceberg.rest.RESTUtil;

/** Iceberg's REST client, connected on first use so that Trino starts while the catalog is down. */
final class RestConnection implements AutoCloseable {
    private static final Logger log = Logger.get(RestConnection.class);
    private static final JsonCodec<Map<String, Object>> JSON = JsonCodec.mapJsonCodec(String.class, Object.class);

    private final RestSettings settings;
    private final StorageFactory storage;
    private final Supplier<RESTSessionCatalog> client = Suppliers.memoize(this::connect);
    private volatile boolean connected;

    RestConnection(RestSettings settings, StorageFactory storage) {
        this.settings = settings;
        this.storage = storage;
    }

    static RESTClient httpClient(Map<String, String> properties) {
        return HTTPClient.builder(properties)
                .uri(properties.get(CatalogProperties.URI))
                .withHeaders(RESTUtil.configHeaders(properties))
                .build();
    }

    /** Iceberg's exceptions for what is absent or already there pass through, for the caller to word. */
    <T> T call(ConnectorSession session, BiFunction<RESTSessionCatalog, SessionContext, T> request) {
        try {
            return request.apply(client.get(), context(session));
        } catch (NoSuchNamespaceException
                | NoSuchTableException
                | NoSuchViewException
                | AlreadyExistsException
                | NamespaceNotEmptyException e) {
            throw e;
        } catch (RuntimeException e) {
            throw failure(e);
        }
    }

    void run(ConnectorSession session, BiConsumer<RESTSessionCatalog, SessionContext> request) {
        call(session, (catalog, context) -> {
            request.accept(catalog, context);
            return true;
        });
    }

    /** Empty when the catalog says that the namespace, table or view does not exist. */
    <T> Optional<T> find(ConnectorSession session, BiFunction<RESTSessionCatalog, SessionContext, T> request) {
        try {
            return Optional.of(call(session, request));
        } catch (NoSuchNamespaceException | NoSuchTableException | NoSuchViewException absent) {
            return Optional.empty();
        }
    }

    /** Runs a request that gives {@code name} to a table or view. */
    <T> T claim(
            ConnectorSession session, SchemaTableName name, BiFunction<RESTSessionCatalog, SessionContext, T> request) {
        try {
            return call(session, request);
        } catch (AlreadyExistsException _) {
            throw CatalogErrors.relationExists(name);
        } catch (NoSuchNamespaceException _) {
            throw new SchemaNotFoundException(name.getSchemaName());
        } catch (NoSuchTableException | NoSuchViewException e) {
            throw failure(e);
        }
    }

    TrinoException failure(RuntimeException failure) {
        Throwable root = Throwables.getRootCause(failure);
        return switch (failure) {
            case TrinoException known -> known;
            case ForbiddenException _ ->
                new TrinoException(
                        PERMISSION_DENIED,
                        "The %s denies access: %s".formatted(settings, failure.getMessage()),
                        failure);
            case NotAuthorizedException _ ->
                new TrinoException(
                        ICEBERG_CATALOG_ERROR,
                        "The %s does not accept the credentials: %s. Check iceberg.rest-catalog.security and its settings"
                                .formatted(settings, failure.getMessage()),
                        failure);
            case NotFoundException _ ->
                new TrinoException(
                        ICEBERG_MISSING_METADATA,
                        "The %s misses a file: %s".formatted(settings, failure.getMessage()),
                        failure);
            case UnsupportedOperationException _ ->
                new TrinoException(
                        NOT_SUPPORTED, "The %s cannot do this: %s".formatted(settings, failure.getMessage()), failure);
            default ->
                new TrinoException(
                        ICEBERG_CATALOG_ERROR,
                        root instanceof SocketException
                                        || root instanceof UnknownHostException
                                        || root instanceof SocketTimeoutException
                                ? "Cannot reach the %s: %s. Check iceberg.rest-catalog.uri"
                                        .formatted(settings, root.getMessage())
                                : "The %s failed: %s".formatted(settings, failure.getMessage()),
                        failure);
        };
    }

    /** Iceberg keeps tokens and unchanged tables by this, so it differs wherever rights may. */
    String sessionId(ConnectorSession session) {
        if (!settings.userSessions()) {
            return storage.fingerprint(session.getIdentity());
        }
        Map<String, Object> parts = ImmutableMap.of(
                "scope", storage.fingerprint(session.getIdentity()),
                "user", session.getUser(),
                "source", session.getSource().orElse(""),
                "credentials", new TreeMap<>(session.getIdentity().getExtraCredentials()));
        return Hashing.sha256().hashBytes(JSON.toJsonBytes(parts)).toString();
    }

    @Override
    public void close() {
        if (connected) {
            close(client.get());
        }
    }

    private SessionContext context(ConnectorSession session) {
        ConnectorIdentity user = session.getIdentity();
        if (!settings.userSessions()) {
            return new SessionContext(sessionId(session), null, Map.of(), Map.of(), user);
        }
        return UserContexts.create(
                settings, sessionId(session), user, session.getSource().orElse(""));
    }

    private RESTSessionCatalog connect() {
        // Iceberg loads its authentication classes by name
        try (var _ = new ThreadContextClassLoader(getClass().getClassLoader())) {
            RESTSessionCatalog catalog = new RESTSessionCatalog(
                    RestConnection::httpClient,
                    (context, properties) -> RestFileIo.create(storage, settings, context, properties));
            try {
                catalog.initialize(settings.catalogName(), settings.clientProperties());
            } catch (RuntimeException e) {
                close(catalog);
                throw failure(e);
            }
            connected = true;
            return catalog;
        }
    }

    private void close(RESTSessionCatalog catalog) {
        try {
            catalog.close();
        } catch (IOException e) {
            log.warn(e, "Cannot close the client of the %s", settings);
        }
    }
}
