package io.serac.catalog.rest;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import io.serac.storage.StorageAccess;
import io.serac.storage.StorageFactory;
import io.serac.storage.StorageFileIo;
import io.serac.storage.TableStorage;
import io.serac.storage.VendedCredentials;
import io.trino.spi.security.ConnectorIdentity;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.SessionCatalog.SessionContext;
import org.apache.iceberg.io.StorageCredential;
import org.apache.iceberg.io.SupportsStorageCredentials;
import org.apache.iceberg.rest.RESTCatalogProperties;
import org.apache.iceberg.rest.RESTUtil;

/** A table's storage, with the credentials that the catalog sent along with the table. */
@SuppressWarnings("serial")
final class RestFileIo extends StorageFileIo implements SupportsStorageCredentials {
    private final Map<String, String> properties;
    private final AtomicReference<List<StorageCredential>> credentials;

    private RestFileIo(
            Supplier<TableStorage> storage,
            Map<String, String> properties,
            AtomicReference<List<StorageCredential>> credentials) {
        super(storage);
        this.properties = properties;
        this.credentials = credentials;
    }

    /** Iceberg sets the credentials after it has made the object, and before it uses it. */
    static RestFileIo create(
            StorageFactory factory, RestSettings settings, SessionContext context, Map<String, String> properties) {
        ConnectorIdentity user = context.wrappedIdentity() instanceof ConnectorIdentity identity
                ? identity
                : ConnectorIdentity.ofUser("serac");
        AtomicReference<List<StorageCredential>> credentials = new AtomicReference<>(List.of());
        Supplier<TableStorage> storage = Suppliers.memoize(() -> {
            Map<String, Map<String, String>> byPrefix = new HashMap<>(Map.of("", storageProperties(properties)));
            for (StorageCredential credential : requireNonNull(credentials.get())) {
                byPrefix.put(credential.prefix(), storageProperties(RESTUtil.merge(properties, credential.config())));
            }
            // Iceberg caches nothing through this storage, so it needs no table UUID
            return factory.create(
                    user,
                    StorageAccess.inPlace(""),
                    settings.vendedCredentials()
                            ? Optional.of(new VendedCredentials(
                                    byPrefix, CredentialRenewal.grant(settings, context, properties)))
                            : Optional.empty());
        });
        return new RestFileIo(storage, properties, credentials);
    }

    /** Whether the catalog wants to plan the table's scans itself, as it does to filter rows or mask columns. */
    boolean requiresPlanningByServer() {
        return "server".equalsIgnoreCase(properties.get(RESTCatalogProperties.SCAN_PLANNING_MODE));
    }

    @Override
    public void setCredentials(List<StorageCredential> credentials) {
        this.credentials.set(List.copyOf(credentials));
    }

    @Override
    public List<StorageCredential> credentials() {
        return requireNonNull(credentials.get());
    }

    /** The client's own secrets are among the properties, and must not travel to workers. */
    private static Map<String, String> storageProperties(Map<String, String> properties) {
        return Map.copyOf(Maps.filterKeys(
                properties,
                name -> Stream.of("s3.", "gcs.", "adls.", "client.refresh-credentials-")
                        .anyMatch(name::startsWith)));
    }
}
