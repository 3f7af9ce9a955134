package io.serac.storage;

import static io.trino.filesystem.azure.AzureFileSystemConstants.EXTRA_CREDENTIALS_AZURE_SAS_TOKEN_PREFIX;
import static io.trino.filesystem.gcs.GcsFileSystemConstants.EXTRA_CREDENTIALS_GCS_OAUTH_TOKEN_EXPIRES_AT_PROPERTY;
import static io.trino.filesystem.gcs.GcsFileSystemConstants.EXTRA_CREDENTIALS_GCS_OAUTH_TOKEN_PROPERTY;
import static io.trino.filesystem.gcs.GcsFileSystemConstants.EXTRA_CREDENTIALS_GCS_PROJECT_ID_PROPERTY;
import static io.trino.filesystem.s3.S3FileSystemConstants.EXTRA_CREDENTIALS_ACCESS_KEY_PROPERTY;
import static io.trino.filesystem.s3.S3FileSystemConstants.EXTRA_CREDENTIALS_SECRET_KEY_PROPERTY;
import static io.trino.filesystem.s3.S3FileSystemConstants.EXTRA_CREDENTIALS_SESSION_TOKEN_PROPERTY;
import static io.trino.spi.StandardErrorCode.PERMISSION_DENIED;

import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorTableCredentials;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.io.FileIO;

/**
 * Storage credentials that a catalog handed out for one table.
 *
 * @param byPrefix Iceberg's storage properties by the prefix of the locations that they open; the empty prefix holds
 *     those for every other location
 * @param grant what the catalog needs to renew them for the one to whom it gave them
 */
public record VendedCredentials(Map<String, Map<String, String>> byPrefix, Map<String, String> grant)
        implements ConnectorTableCredentials {
    private static final String AZURE_TOKEN_PREFIX = "adls.sas-token.";
    private static final Pattern AZURE_ACCOUNT = Pattern.compile("[a-z]+://(?:[^/@]*@)?([^/.]+)");
    private static final List<String> S3_KEYS = List.of("s3.access-key-id", "s3.secret-access-key", "s3.session-token");
    private static final Map<String, String> TRINO_NAMES = Map.of(
            "s3.access-key-id", EXTRA_CREDENTIALS_ACCESS_KEY_PROPERTY,
            "s3.secret-access-key", EXTRA_CREDENTIALS_SECRET_KEY_PROPERTY,
            "s3.session-token", EXTRA_CREDENTIALS_SESSION_TOKEN_PROPERTY,
            "gcs.oauth2.token", EXTRA_CREDENTIALS_GCS_OAUTH_TOKEN_PROPERTY,
            "gcs.oauth2.token-expires-at", EXTRA_CREDENTIALS_GCS_OAUTH_TOKEN_EXPIRES_AT_PROPERTY,
            "gcs.project-id", EXTRA_CREDENTIALS_GCS_PROJECT_ID_PROPERTY);

    public VendedCredentials {
        byPrefix = Map.copyOf(byPrefix);
        grant = Map.copyOf(grant);
    }

    /** The credentials of a table, or of one that a transaction creates, from its {@code io()}. */
    public static Optional<ConnectorTableCredentials> of(FileIO fileIo) {
        return fileIo instanceof StorageFileIo storage ? storage.tableCredentials() : Optional.empty();
    }

    /** The longest prefix that the location has, or the empty one. */
    String prefixOf(String location) {
        String path = Locations.canonical(location);
        String longest = "";
        for (String prefix : byPrefix.keySet()) {
            if (prefix.length() > longest.length() && (path.startsWith(prefix) || Locations.contains(prefix, path))) {
                longest = prefix;
            }
        }
        return longest;
    }

    /** Without complete credentials for the location, a file system would use Trino's own. */
    void checkOpens(String location) {
        Map<String, String> properties = propertiesFor(location);
        boolean opens = switch (location.substring(0, Math.max(location.indexOf(':'), 0))) {
            // Trino's S3 file system takes only temporary credentials from a query
            case "s3", "s3a", "s3n" -> properties.keySet().containsAll(S3_KEYS);
            case "gs" -> properties.containsKey("gcs.oauth2.token");
            case "abfs", "abfss", "wasb", "wasbs" ->
                !azureToken(location, properties).isEmpty();
            default -> false;
        };
        if (!opens) {
            throw new TrinoException(
                    PERMISSION_DENIED,
                    "The catalog sent no storage credentials for %s. Ask for the right to the table's data; if the catalog vends no temporary credentials for this storage, turn off iceberg.rest-catalog.vended-credentials-enabled"
                            .formatted(location));
        }
    }

    /** The credentials for a location, under the names by which Trino's file systems find them. */
    Map<String, String> toExtraCredentials(String location) {
        checkOpens(location);
        Map<String, String> properties = propertiesFor(location);
        Map<String, String> credentials = new HashMap<>(azureToken(location, properties));
        TRINO_NAMES.forEach((name, trinoName) -> {
            if (properties.containsKey(name)) {
                credentials.put(trinoName, properties.get(name));
            }
        });
        return credentials;
    }

    private Map<String, String> propertiesFor(String location) {
        return byPrefix.getOrDefault(prefixOf(location), Map.of());
    }

    /** A token's key ends in the account, or in its whole host name. Trino looks for the account alone. */
    private static Map<String, String> azureToken(String location, Map<String, String> properties) {
        Matcher account = AZURE_ACCOUNT.matcher(location);
        if (!account.lookingAt()) {
            return Map.of();
        }
        String key = AZURE_TOKEN_PREFIX + account.group(1);
        return properties.entrySet().stream()
                .filter(token -> token.getKey().equals(key) || token.getKey().startsWith(key + "."))
                .min(Map.Entry.comparingByKey())
                .map(token -> Map.of(EXTRA_CREDENTIALS_AZURE_SAS_TOKEN_PREFIX + account.group(1), token.getValue()))
                .orElse(Map.of());
    }

    @Override
    public String toString() {
        return "credentials for " + byPrefix.keySet();
    }
}
