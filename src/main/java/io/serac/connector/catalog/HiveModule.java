package io.serac.connector.catalog;

import static io.airlift.configuration.ConfigBinder.configBinder;
import static io.trino.spi.StandardErrorCode.CONFIGURATION_INVALID;

import com.google.inject.Binder;
import com.google.inject.Provides;
import com.google.inject.Singleton;
import io.airlift.configuration.AbstractConfigurationAwareModule;
import io.serac.catalog.MetastoreCatalog;
import io.serac.catalog.SeracCatalog;
import io.serac.catalog.TableMetadataFiles;
import io.serac.catalog.hive.HiveMetastore;
import io.serac.catalog.hive.HiveSettings;
import io.trino.plugin.base.authentication.CachingKerberosAuthentication;
import io.trino.plugin.base.authentication.KerberosAuthentication;
import io.trino.plugin.base.authentication.KerberosConfiguration;
import io.trino.plugin.base.ssl.SslUtils;
import io.trino.spi.TrinoException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.util.Optional;
import javax.net.ssl.SSLContext;

/** Binds a {@code hive_metastore} catalog. */
final class HiveModule extends AbstractConfigurationAwareModule {
    @Override
    protected void setup(Binder binder) {
        configBinder(binder).bindConfig(HiveConfig.class);
        configBinder(binder).bindConfig(HiveSecurityConfig.class);
    }

    @Provides
    @Singleton
    @Configured
    static SeracCatalog catalog(
            HiveConfig hive, HiveSecurityConfig security, CatalogConfig config, TableMetadataFiles files) {
        if (hive.isImpersonation() && security.getAuthentication() == HiveSecurityConfig.Authentication.KERBEROS) {
            throw new TrinoException(
                    CONFIGURATION_INVALID,
                    "hive.metastore.thrift.impersonation.enabled is not supported with Kerberos, as Serac fetches no delegation tokens. Use Trino's access control instead");
        }
        HiveSettings.Transport transport = new HiveSettings.Transport(
                hive.getConnectTimeout().toJavaTime(),
                hive.getReadTimeout().toJavaTime(),
                hive.getMaxRetries(),
                hive.getSocksProxy()
                        .map(proxy -> new Proxy(
                                Proxy.Type.SOCKS,
                                new InetSocketAddress(proxy.getHost(), proxy.getPortOrDefault(1080)))),
                tls(security),
                kerberos(security));
        HiveSettings settings = new HiveSettings(
                hive.getUris().stream().map(HiveModule::parseUri).toList(),
                hive.getCatalogName(),
                hive.getUsername(),
                hive.isImpersonation(),
                hive.isLocking(),
                hive.getMaxLockWait().toJavaTime(),
                transport);
        HiveMetastore metastore = new HiveMetastore(settings, files.storage());
        return new MetastoreCatalog(metastore, Optional.of(metastore.views()), files, config.isUniqueTableLocation());
    }

    private static URI parseUri(String text) {
        if (!text.matches("thrift://([a-zA-Z0-9.-]+|\\[[\\p{XDigit}:.]+]):\\d{1,5}/?")) {
            throw new TrinoException(
                    CONFIGURATION_INVALID,
                    "hive.metastore.uri takes addresses such as thrift://host:9083, not '%s'".formatted(text));
        }
        return URI.create(text);
    }

    private static Optional<SSLContext> tls(HiveSecurityConfig config) {
        if (!config.isTls()) {
            return Optional.empty();
        }
        try {
            return Optional.of(SslUtils.createSSLContext(
                    config.getKeyStore(),
                    config.getKeyStorePassword(),
                    config.getTrustStore(),
                    config.getTrustStorePassword()));
        } catch (GeneralSecurityException | IOException e) {
            throw new TrinoException(
                    CONFIGURATION_INVALID,
                    "Cannot load the files in hive.metastore.thrift.client.ssl.*: " + e.getMessage(),
                    e);
        }
    }

    private static Optional<HiveSettings.Kerberos> kerberos(HiveSecurityConfig config) {
        if (config.getAuthentication() == HiveSecurityConfig.Authentication.NONE) {
            return Optional.empty();
        }
        KerberosConfiguration.Builder login = new KerberosConfiguration.Builder()
                .withKerberosPrincipal(config.getClientPrincipal().orElseThrow());
        config.getKeytab().ifPresent(login::withKeytabLocation);
        config.getCredentialCache().ifPresent(login::withCredentialCacheLocation);
        return Optional.of(new HiveSettings.Kerberos(
                config.getServicePrincipal().orElseThrow(),
                new CachingKerberosAuthentication(new KerberosAuthentication(login.build()))));
    }
}
