package io.serac.connector.catalog;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigSecuritySensitive;
import io.serac.catalog.glue.GlueSettings;
import jakarta.validation.constraints.AssertTrue;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import java.net.URI;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;

/** The settings of a {@code glue} catalog. */
public class GlueConfig {
    private @Nullable String region;
    private @Nullable URI endpoint;
    private @Nullable String catalogId;
    private @Nullable String warehouse;
    private @Nullable String accessKey;
    private @Nullable String secretKey;
    private @Nullable String role;
    private @Nullable String externalId;
    private boolean webIdentity;
    private @Nullable String stsRegion;
    private @Nullable URI stsEndpoint;
    private int maxConnections = 30;
    private int maxRetries = 10;
    private boolean skipArchive = true;

    public Optional<String> getRegion() {
        return Optional.ofNullable(region);
    }

    @Config("hive.metastore.glue.region")
    public GlueConfig setRegion(String region) {
        this.region = region;
        return this;
    }

    public Optional<URI> getEndpoint() {
        return Optional.ofNullable(endpoint);
    }

    @Config("hive.metastore.glue.endpoint-url")
    public GlueConfig setEndpoint(URI endpoint) {
        this.endpoint = endpoint;
        return this;
    }

    public Optional<String> getCatalogId() {
        return Optional.ofNullable(catalogId);
    }

    @Config("hive.metastore.glue.catalogid")
    public GlueConfig setCatalogId(String catalogId) {
        this.catalogId = catalogId;
        return this;
    }

    public Optional<String> getWarehouse() {
        return Optional.ofNullable(warehouse);
    }

    @Config("hive.metastore.glue.default-warehouse-dir")
    public GlueConfig setWarehouse(String warehouse) {
        this.warehouse = warehouse;
        return this;
    }

    public Optional<String> getAccessKey() {
        return Optional.ofNullable(accessKey);
    }

    @Config("hive.metastore.glue.aws-access-key")
    @ConfigSecuritySensitive
    public GlueConfig setAccessKey(String accessKey) {
        this.accessKey = accessKey;
        return this;
    }

    public Optional<String> getSecretKey() {
        return Optional.ofNullable(secretKey);
    }

    @Config("hive.metastore.glue.aws-secret-key")
    @ConfigSecuritySensitive
    public GlueConfig setSecretKey(String secretKey) {
        this.secretKey = secretKey;
        return this;
    }

    public Optional<String> getRole() {
        return Optional.ofNullable(role);
    }

    @Config("hive.metastore.glue.iam-role")
    public GlueConfig setRole(String role) {
        this.role = role;
        return this;
    }

    public Optional<String> getExternalId() {
        return Optional.ofNullable(externalId);
    }

    @Config("hive.metastore.glue.external-id")
    public GlueConfig setExternalId(String externalId) {
        this.externalId = externalId;
        return this;
    }

    public boolean isWebIdentity() {
        return webIdentity;
    }

    @Config("hive.metastore.glue.use-web-identity-token-credentials-provider")
    public GlueConfig setWebIdentity(boolean webIdentity) {
        this.webIdentity = webIdentity;
        return this;
    }

    public Optional<String> getStsRegion() {
        return Optional.ofNullable(stsRegion);
    }

    @Config("hive.metastore.glue.sts.region")
    public GlueConfig setStsRegion(String stsRegion) {
        this.stsRegion = stsRegion;
        return this;
    }

    public Optional<URI> getStsEndpoint() {
        return Optional.ofNullable(stsEndpoint);
    }

    @Config("hive.metastore.glue.sts.endpoint")
    public GlueConfig setStsEndpoint(URI stsEndpoint) {
        this.stsEndpoint = stsEndpoint;
        return this;
    }

    @Min(1)
    public int getMaxConnections() {
        return maxConnections;
    }

    @Config("hive.metastore.glue.max-connections")
    public GlueConfig setMaxConnections(int maxConnections) {
        this.maxConnections = maxConnections;
        return this;
    }

    @Min(0)
    @Max(1000)
    public int getMaxRetries() {
        return maxRetries;
    }

    @Config("hive.metastore.glue.max-error-retries")
    public GlueConfig setMaxRetries(int maxRetries) {
        this.maxRetries = maxRetries;
        return this;
    }

    public boolean isSkipArchive() {
        return skipArchive;
    }

    @Config("hive.metastore.glue.skip-archive")
    public GlueConfig setSkipArchive(boolean skipArchive) {
        this.skipArchive = skipArchive;
        return this;
    }

    @AssertTrue(message = "hive.metastore.glue.aws-access-key and hive.metastore.glue.aws-secret-key go together")
    public boolean isKeyComplete() {
        return getAccessKey().filter(key -> !key.isEmpty()).isPresent()
                ? getSecretKey().filter(key -> !key.isEmpty()).isPresent()
                : accessKey == null && secretKey == null;
    }

    @AssertTrue(message = "hive.metastore.glue.endpoint-url needs hive.metastore.glue.region")
    public boolean isRegionGivenWithEndpoint() {
        return endpoint == null || region != null;
    }

    @AssertTrue(
            message =
                    "hive.metastore.glue.endpoint-url and hive.metastore.glue.sts.endpoint take addresses such as https://host")
    public boolean isEndpointValid() {
        return Stream.of(getEndpoint(), getStsEndpoint())
                .flatMap(Optional::stream)
                .allMatch(uri -> uri.toString().matches("(?i)https?://.+"));
    }

    GlueSettings toSettings() {
        GlueSettings.Login login = new GlueSettings.Login(
                webIdentity,
                getRole(),
                getExternalId(),
                getAccessKey()
                        .map(key ->
                                AwsBasicCredentials.create(key, getSecretKey().orElseThrow())),
                new GlueSettings.Endpoint(getStsRegion(), getStsEndpoint()));
        return new GlueSettings(
                new GlueSettings.Endpoint(getRegion(), getEndpoint()),
                login,
                getCatalogId(),
                getWarehouse(),
                maxConnections,
                maxRetries,
                skipArchive);
    }
}
