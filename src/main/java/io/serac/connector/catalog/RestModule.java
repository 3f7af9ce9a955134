package io.serac.connector.catalog;

import static com.google.inject.multibindings.OptionalBinder.newOptionalBinder;
import static io.trino.spi.StandardErrorCode.CONFIGURATION_INVALID;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import com.google.inject.Binder;
import com.google.inject.Provides;
import com.google.inject.Singleton;
import io.airlift.configuration.AbstractConfigurationAwareModule;
import io.serac.catalog.IcebergViews;
import io.serac.catalog.SeracCatalog;
import io.serac.catalog.rest.AssumedRoleCredentials;
import io.serac.catalog.rest.CredentialRenewal;
import io.serac.catalog.rest.RestCatalog;
import io.serac.catalog.rest.RestSettings;
import io.serac.storage.CredentialSource;
import io.serac.storage.StorageFactory;
import io.serac.type.TypeMapping;
import io.trino.spi.TrinoException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.rest.RESTCatalogProperties;
import org.apache.iceberg.rest.auth.AuthProperties;
import org.apache.iceberg.rest.auth.OAuth2Properties;

/** Binds a {@code rest} catalog, and translates its settings for Iceberg's client. */
final class RestModule extends AbstractConfigurationAwareModule {
    private final String catalogName;
    private final String trinoVersion;

    RestModule(String catalogName, String trinoVersion) {
        this.catalogName = catalogName;
        this.trinoVersion = trinoVersion;
    }

    @Override
    protected void setup(Binder binder) {
        RestConfig config = buildConfigObject(RestConfig.class);
        Map<String, String> properties = clientProperties(config);
        switch (config.getSecurity()) {
            case NONE -> {}
            case OAUTH2 -> addOAuth2(buildConfigObject(OAuth2Config.class), properties);
            case SIGV4 -> addSigV4(config, properties);
        }
        RestSettings settings = new RestSettings(
                catalogName,
                properties,
                config.getSessionType() == RestConfig.SessionType.USER,
                config.isVendedCredentials(),
                config.isNestedNamespaces(),
                Optional.of(config.getNameCacheTime().toJavaTime()).filter(_ -> config.isCaseInsensitiveNames()),
                buildConfigObject(CatalogConfig.class).isUniqueTableLocation(),
                trinoVersion);
        binder.bind(RestSettings.class).toInstance(settings);
        if (settings.vendedCredentials()) {
            newOptionalBinder(binder, CredentialSource.class).setBinding().toInstance(new CredentialRenewal(settings));
        }
    }

    @Provides
    @Singleton
    @Configured
    static SeracCatalog catalog(RestSettings settings, StorageFactory storage, TypeMapping types) {
        return new RestCatalog(settings, storage, new IcebergViews(settings.catalogName(), types));
    }

    private Map<String, String> clientProperties(RestConfig config) {
        Map<String, String> properties = new HashMap<>();
        properties.put(CatalogProperties.URI, config.getUri());
        config.getWarehouse().ifPresent(warehouse -> properties.put(CatalogProperties.WAREHOUSE_LOCATION, warehouse));
        config.getPrefix().ifPresent(prefix -> properties.put("prefix", prefix));
        properties.put(RESTCatalogProperties.VIEW_ENDPOINTS_SUPPORTED, Boolean.toString(config.isViewEndpoints()));
        properties.put(RESTCatalogProperties.METRICS_REPORTING_ENABLED, "false");
        properties.put(
                CatalogProperties.AUTH_SESSION_TIMEOUT_MS,
                Long.toString(config.getSessionTimeout().toMillis()));
        properties.put(
                "rest.client.connection-timeout-ms",
                Long.toString(config.getConnectionTimeout().toMillis()));
        properties.put(
                "rest.client.socket-timeout-ms",
                Long.toString(config.getSocketTimeout().toMillis()));
        // Iceberg's five retries with backoff would keep a user waiting for half a minute on a wrong address
        properties.put("rest.client.max-retries", "2");
        if (config.isVendedCredentials()) {
            properties.put("header.X-Iceberg-Access-Delegation", "vended-credentials");
            // Told that a table is unchanged, Iceberg would go on with the credentials that came with it before
            properties.put(RESTCatalogProperties.TABLE_CACHE_EXPIRE_AFTER_WRITE_MS, "1");
        }
        for (String header : config.getHttpHeaders()) {
            List<String> parts = Splitter.on(':').limit(2).trimResults().splitToList(header);
            if (parts.size() != 2) {
                throw new TrinoException(
                        CONFIGURATION_INVALID,
                        "iceberg.rest-catalog.http-headers takes a list such as Name: value, Other: value");
            }
            properties.put("header." + parts.getFirst(), parts.getLast());
        }
        return properties;
    }

    private static void addOAuth2(OAuth2Config config, Map<String, String> properties) {
        properties.put(AuthProperties.AUTH_TYPE, AuthProperties.AUTH_TYPE_OAUTH2);
        config.getCredential().ifPresent(credential -> properties.put(OAuth2Properties.CREDENTIAL, credential));
        config.getToken().ifPresent(token -> properties.put(OAuth2Properties.TOKEN, token));
        config.getScope().ifPresent(scope -> properties.put(OAuth2Properties.SCOPE, scope));
        config.getServerUri().ifPresent(uri -> properties.put(OAuth2Properties.OAUTH2_SERVER_URI, uri));
        properties.put(OAuth2Properties.TOKEN_REFRESH_ENABLED, Boolean.toString(config.isTokenRefresh()));
        properties.put(OAuth2Properties.TOKEN_EXCHANGE_ENABLED, Boolean.toString(config.isTokenExchange()));
    }

    /** Requests are signed with the credentials and region of the S3 file system. */
    private void addSigV4(RestConfig config, Map<String, String> properties) {
        Map<String, String> s3 = Maps.filterKeys(getProperties(), name -> name.startsWith("s3."));
        if (!s3.containsKey("s3.region")) {
            throw new TrinoException(
                    CONFIGURATION_INVALID,
                    "iceberg.rest-catalog.security=SIGV4 needs fs.s3.enabled=true and s3.region");
        }
        properties.put(AuthProperties.AUTH_TYPE, AuthProperties.AUTH_TYPE_SIGV4);
        properties.put("rest.signing-name", config.getSigningName());
        properties.put("rest.signing-region", s3.get("s3.region"));
        if (s3.containsKey("s3.iam-role")) {
            properties.put("client.credentials-provider", AssumedRoleCredentials.class.getName());
            s3.forEach((name, value) -> properties.put("client.credentials-provider." + name, value));
        } else if (s3.containsKey("s3.aws-access-key")) {
            properties.put("rest.access-key-id", s3.get("s3.aws-access-key"));
            properties.put("rest.secret-access-key", s3.getOrDefault("s3.aws-secret-key", ""));
        }
    }
}
