package io.serac.catalog.glue;

import static io.serac.error.SeracErrorCode.ICEBERG_CATALOG_ERROR;
import static io.trino.spi.StandardErrorCode.PERMISSION_DENIED;

import com.google.common.base.Strings;
import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import io.serac.catalog.CatalogErrors;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.SchemaNotFoundException;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.TableNotFoundException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.glue.GlueClient;
import software.amazon.awssdk.services.glue.model.AlreadyExistsException;
import software.amazon.awssdk.services.glue.model.ConcurrentModificationException;
import software.amazon.awssdk.services.glue.model.Database;
import software.amazon.awssdk.services.glue.model.DatabaseInput;
import software.amazon.awssdk.services.glue.model.EntityNotFoundException;
import software.amazon.awssdk.services.glue.model.Table;
import software.amazon.awssdk.services.glue.model.TableInput;

/**
 * The requests that Serac sends to Glue. Changes report failures as {@link io.serac.catalog.CommitOutcome} asks. The
 * clients are made on first use, so that workers need neither a region nor credentials.
 */
final class GlueConnection implements AutoCloseable {
    private static final String ACCESS_DENIED = "AccessDeniedException";
    // The status does not tell: OperationTimeoutException has 400 too
    private static final Set<String> REFUSALS = Set.of(
            ACCESS_DENIED,
            "ExpiredTokenException",
            "InvalidInputException",
            "ResourceNotReadyException",
            "ResourceNumberLimitExceededException",
            "UnrecognizedClientException",
            "ValidationException");

    private final GlueSettings settings;
    private final @Nullable String catalogId;
    private final Supplier<GlueClients> clients = Suppliers.memoize(this::connect);
    private volatile boolean connected;

    GlueConnection(GlueSettings settings) {
        this.settings = settings;
        this.catalogId = settings.catalogId().orElse(null);
    }

    List<Database> databases() {
        return read(glue -> glue.getDatabasesPaginator(request -> request.catalogId(catalogId)).stream()
                        .flatMap(page -> page.databaseList().stream())
                        .toList())
                .orElseThrow(() -> new TrinoException(
                        ICEBERG_CATALOG_ERROR,
                        "The %s does not exist. Check hive.metastore.glue.catalogid".formatted(settings)));
    }

    Optional<Database> database(String name) {
        return read(
                glue -> glue.getDatabase(request -> request.catalogId(catalogId).name(name))
                        .database());
    }

    /** Empty when there is no such database. */
    List<Table> entries(String database) {
        return read(glue ->
                        glue
                                .getTablesPaginator(
                                        request -> request.catalogId(catalogId).databaseName(database))
                                .stream()
                                .flatMap(page -> page.tableList().stream())
                                .toList())
                .orElse(List.of());
    }

    Optional<Table> entry(SchemaTableName name) {
        return read(glue -> glue.getTable(request -> request.catalogId(catalogId)
                        .databaseName(name.getSchemaName())
                        .name(name.getTableName()))
                .table());
    }

    void createDatabase(DatabaseInput database) {
        try {
            clients.get()
                    .changes()
                    .createDatabase(request -> request.catalogId(catalogId).databaseInput(database));
        } catch (AlreadyExistsException _) {
            throw CatalogErrors.schemaExists(database.name());
        } catch (SdkException e) {
            throw changeFailure(e);
        }
    }

    /** Glue deletes the database's entries with it. */
    void deleteDatabase(String name) {
        try {
            clients.get()
                    .changes()
                    .deleteDatabase(request -> request.catalogId(catalogId).name(name));
        } catch (EntityNotFoundException _) {
            throw new SchemaNotFoundException(name);
        } catch (SdkException e) {
            throw changeFailure(e);
        }
    }

    void create(SchemaTableName name, TableInput entry) {
        CatalogErrors.checkLength("Table", name.getTableName(), GlueEntries.MAX_NAME_LENGTH);
        try {
            clients.get()
                    .changes()
                    .createTable(request -> request.catalogId(catalogId)
                            .databaseName(name.getSchemaName())
                            .tableInput(named(name, entry)));
        } catch (AlreadyExistsException _) {
            throw CatalogErrors.relationExists(name);
        } catch (EntityNotFoundException _) {
            throw new SchemaNotFoundException(name.getSchemaName());
        } catch (SdkException e) {
            throw changeFailure(e);
        }
    }

    /** Replaces the entry if it is still the version that was {@code seen}. */
    void update(SchemaTableName name, Table seen, TableInput entry) {
        if (Strings.isNullOrEmpty(seen.versionId())) {
            throw new TrinoException(
                    ICEBERG_CATALOG_ERROR,
                    "The %s gives no VersionId for %s, so a change could overwrite another writer's"
                            .formatted(settings, name));
        }
        try {
            clients.get()
                    .updates()
                    .updateTable(request -> request.catalogId(catalogId)
                            .databaseName(name.getSchemaName())
                            .tableInput(named(name, entry))
                            .versionId(seen.versionId())
                            .skipArchive(settings.skipArchive()));
        } catch (ConcurrentModificationException e) {
            throw new CommitFailedException(e, "%s has changed meanwhile", name);
        } catch (EntityNotFoundException _) {
            throw new TableNotFoundException(name);
        } catch (SdkException e) {
            throw changeFailure(e);
        }
    }

    void delete(SchemaTableName name) {
        try {
            clients.get()
                    .changes()
                    .deleteTable(request -> request.catalogId(catalogId)
                            .databaseName(name.getSchemaName())
                            .name(name.getTableName()));
        } catch (EntityNotFoundException _) {
            throw new TableNotFoundException(name);
        } catch (SdkException e) {
            throw changeFailure(e);
        }
    }

    @Override
    public void close() {
        if (connected) {
            clients.get().close();
        }
    }

    private GlueClients connect() {
        try {
            GlueClients made = new GlueClients(settings);
            connected = true;
            return made;
        } catch (SdkException e) {
            throw new TrinoException(
                    ICEBERG_CATALOG_ERROR,
                    "Cannot set up the client of the %s: %s. Check hive.metastore.glue.region and hive.metastore.glue.sts.region"
                            .formatted(settings, e.getMessage()),
                    e);
        }
    }

    /** Empty when the subject is absent. */
    private <T> Optional<T> read(Function<GlueClient, T> request) {
        try {
            return Optional.of(request.apply(clients.get().reads()));
        } catch (EntityNotFoundException _) {
            return Optional.empty();
        } catch (SdkException e) {
            throw failure(e);
        }
    }

    private RuntimeException changeFailure(SdkException cause) {
        boolean isRefused = isUnreachable(cause)
                || GlueClients.isTurnedAway(cause)
                || cause instanceof ConcurrentModificationException
                || REFUSALS.contains(errorCode(cause));
        return isRefused ? failure(cause) : new CommitStateUnknownException(failure(cause));
    }

    private TrinoException failure(SdkException cause) {
        if (errorCode(cause).equals(ACCESS_DENIED)) {
            return new TrinoException(
                    PERMISSION_DENIED, "The %s denies access: %s".formatted(settings, cause.getMessage()), cause);
        }
        String message;
        if (isUnreachable(cause)) {
            message = "Cannot reach the %s: %s. Check hive.metastore.glue.region and hive.metastore.glue.endpoint-url"
                    .formatted(settings, cause.getMessage());
        } else if (cause instanceof AwsServiceException answer && answer.isThrottlingException()) {
            message = "The %s keeps throttling requests: %s. See hive.metastore.glue.max-error-retries"
                    .formatted(settings, cause.getMessage());
        } else {
            message = "The %s failed: %s".formatted(settings, cause.getMessage());
        }
        return new TrinoException(ICEBERG_CATALOG_ERROR, message, cause);
    }

    private static boolean isUnreachable(SdkException failure) {
        Throwable root = Throwables.getRootCause(failure);
        return root instanceof ConnectException || root instanceof UnknownHostException;
    }

    private static String errorCode(SdkException failure) {
        return failure instanceof AwsServiceException answer && answer.awsErrorDetails() != null
                ? Strings.nullToEmpty(answer.awsErrorDetails().errorCode())
                : "";
    }

    private static TableInput named(SchemaTableName name, TableInput entry) {
        return entry.toBuilder().name(name.getTableName()).build();
    }
}
