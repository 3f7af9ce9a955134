package io.serac.catalog.rest;

import static io.serac.error.SeracErrorCode.ICEBERG_CATALOG_ERROR;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.Maps;
import com.google.common.primitives.Longs;
import io.serac.storage.CredentialSource;
import io.serac.storage.VendedCredentials;
import io.trino.spi.TrinoException;
import io.trino.spi.classloader.ThreadContextClassLoader;
import io.trino.spi.security.ConnectorIdentity;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.SessionCatalog.SessionContext;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.ErrorHandlers;
import org.apache.iceberg.rest.RESTClient;
import org.apache.iceberg.rest.RESTUtil;
import org.apache.iceberg.rest.auth.AuthManager;
import org.apache.iceberg.rest.auth.AuthManagers;
import org.apache.iceberg.rest.auth.AuthSession;
import org.apache.iceberg.rest.auth.OAuth2Properties;
import org.apache.iceberg.rest.credentials.Credential;
import org.apache.iceberg.rest.responses.LoadCredentialsResponse;

/**
 * Replaces vended credentials shortly before they expire, so that a long query outlives them. It asks as the one to whom
 * they were given, with the table's own token if one came with it. Runs on every node.
 */
public final class CredentialRenewal implements CredentialSource {
    private static final Duration MARGIN = Duration.ofMinutes(5);
    private static final Duration MIN_INTERVAL = Duration.ofSeconds(10);
    private static final Set<String> TOKEN_KEYS = Set.of(
            OAuth2Properties.TOKEN,
            OAuth2Properties.ID_TOKEN_TYPE,
            OAuth2Properties.ACCESS_TOKEN_TYPE,
            OAuth2Properties.JWT_TOKEN_TYPE,
            OAuth2Properties.SAML2_TOKEN_TYPE,
            OAuth2Properties.SAML1_TOKEN_TYPE);

    private final RestSettings settings;
    private final Cache<VendedCredentials, Renewed> latest = Caffeine.newBuilder()
            .maximumSize(1000)
            .expireAfterAccess(Duration.ofHours(1))
            .build();

    public CredentialRenewal(RestSettings settings) {
        this.settings = settings;
    }

    /** See {@link VendedCredentials#grant}. It leaves out the client's own secrets, which every node has. */
    static Map<String, String> grant(
            RestSettings settings, SessionContext context, Map<String, String> tableProperties) {
        Map<String, String> grant = new HashMap<>(Maps.filterEntries(
                tableProperties,
                property -> TOKEN_KEYS.contains(property.getKey())
                        && !property.getValue()
                                .equals(settings.clientProperties().get(property.getKey()))));
        if (context.properties() != null) {
            grant.putAll(context.properties());
        }
        return grant;
    }

    @Override
    public VendedCredentials current(VendedCredentials original, ConnectorIdentity user) {
        if (!expiresSoon(original)) {
            return original;
        }
        Optional<String> endpoint = values(original, name -> name.endsWith("refresh-credentials-endpoint"))
                .findFirst();
        if (endpoint.isEmpty()
                || values(original, name -> name.endsWith("refresh-credentials-enabled"))
                        .anyMatch("false"::equalsIgnoreCase)) {
            return original;
        }
        Renewed renewed = latest.asMap().compute(original, (_, known) -> {
            boolean usable = known != null
                    && (!expiresSoon(known.credentials())
                            || known.time().plus(MIN_INTERVAL).isAfter(Instant.now()));
            return usable ? known : new Renewed(renew(original, endpoint.get(), user), Instant.now());
        });
        return requireNonNull(renewed).credentials();
    }

    private VendedCredentials renew(VendedCredentials original, String endpoint, ConnectorIdentity user) {
        List<Credential> fresh = fetch(endpoint, original.grant(), user);
        Map<String, Map<String, String>> byPrefix = new HashMap<>();
        original.byPrefix()
                .forEach((prefix, properties) -> byPrefix.put(
                        prefix,
                        fresh.stream()
                                .filter(credential -> prefix.isEmpty() || prefix.startsWith(credential.prefix()))
                                .max(Comparator.comparingInt(
                                        credential -> credential.prefix().length()))
                                .map(credential -> RESTUtil.merge(properties, credential.config()))
                                .orElse(properties)));
        return new VendedCredentials(byPrefix, original.grant());
    }

    private List<Credential> fetch(String endpoint, Map<String, String> grant, ConnectorIdentity user) {
        Map<String, String> properties = settings.clientProperties();
        Map<String, String> tokens = Maps.filterKeys(grant, TOKEN_KEYS::contains);
        // A token chooses OAuth2 even for a catalog that has no security of its own
        try (var _ = new ThreadContextClassLoader(getClass().getClassLoader());
                AuthManager authentication =
                        AuthManagers.loadAuthManager(settings.catalogName(), RESTUtil.merge(properties, tokens));
                RESTClient client = RestConnection.httpClient(properties);
                AuthSession ofCatalog = authentication.catalogSession(client, properties)) {
            AuthSession ofUser = authentication.contextualSession(grantee(grant, user), ofCatalog);
            return client.withAuthSession(authentication.tableSession(TableIdentifier.of("table"), tokens, ofUser))
                    .get(endpoint, LoadCredentialsResponse.class, Map.of(), ErrorHandlers.defaultErrorHandler())
                    .credentials();
        } catch (IOException | RuntimeException e) {
            throw new TrinoException(
                    ICEBERG_CATALOG_ERROR,
                    "Cannot renew storage credentials at the %s: %s".formatted(settings, e.getMessage()),
                    e);
        }
    }

    /** The tables below a view are loaded as the view's owner, who need not be the query's user. */
    private SessionContext grantee(Map<String, String> grant, ConnectorIdentity user) {
        String name = grant.get(UserContexts.USER);
        if (name == null) {
            return SessionContext.createEmpty();
        }
        return UserContexts.create(
                settings,
                name,
                name.equals(user.getUser()) ? user : ConnectorIdentity.ofUser(name),
                grant.getOrDefault(UserContexts.SOURCE, ""));
    }

    private static boolean expiresSoon(VendedCredentials credentials) {
        long deadline = Instant.now().plus(MARGIN).toEpochMilli();
        return values(credentials, name -> name.contains("token-expires-at"))
                .anyMatch(text -> requireNonNullElse(Longs.tryParse(text), Long.MAX_VALUE) < deadline);
    }

    private static Stream<String> values(VendedCredentials credentials, Predicate<String> name) {
        return credentials.byPrefix().values().stream()
                .flatMap(properties -> properties.entrySet().stream())
                .filter(property -> name.test(property.getKey()))
                .map(Map.Entry::getValue);
    }

    private record Renewed(VendedCredentials credentials, Instant time) {}
}
