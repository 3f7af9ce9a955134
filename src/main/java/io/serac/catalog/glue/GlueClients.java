package io.serac.catalog.glue;

import io.trino.spi.classloader.ThreadContextClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.exception.SdkServiceException;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.apache.ApacheHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.retries.DefaultRetryStrategy;
import software.amazon.awssdk.retries.StandardRetryStrategy;
import software.amazon.awssdk.services.glue.GlueClient;
import software.amazon.awssdk.services.glue.model.ConcurrentModificationException;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.auth.StsAssumeRoleCredentialsProvider;
import software.amazon.awssdk.services.sts.auth.StsWebIdentityTokenFileCredentialsProvider;
import software.amazon.awssdk.utils.SdkAutoCloseable;

/**
 * Clients on one connection pool that differ in what they send again. The SDK would repeat any request whose answer was
 * lost, and the repeat's error would then hide that the first took effect. So a change is repeated only if Glue has
 * said that it did not make it.
 */
final class GlueClients implements AutoCloseable {
    // The bundled connector's, which a role's trust policy may ask for
    private static final String ROLE_SESSION_NAME = "trino-session";

    private final List<SdkAutoCloseable> resources = new ArrayList<>();
    private final GlueSettings settings;
    private final SdkHttpClient pool;
    private final GlueClient reads;
    private final GlueClient changes;
    private final GlueClient updates;

    GlueClients(GlueSettings settings) {
        this.settings = settings;
        // The SDK loads its interceptors by name
        try (var _ = new ThreadContextClassLoader(GlueClients.class.getClassLoader())) {
            pool = own(ApacheHttpClient.builder()
                    .maxConnections(settings.maxConnections())
                    .build());
            AwsCredentialsProvider credentials = credentials(settings.login());
            reads = client(credentials, AwsRetryStrategy.standardRetryStrategy().toBuilder());
            changes = client(
                    credentials,
                    retryingOnly(
                            failure -> isTurnedAway(failure) || failure instanceof ConcurrentModificationException));
            updates = client(credentials, retryingOnly(GlueClients::isTurnedAway));
        } catch (RuntimeException e) {
            resources.reversed().forEach(SdkAutoCloseable::close);
            throw e;
        }
    }

    GlueClient reads() {
        return reads;
    }

    /** For creating and deleting, which are tried again after a conflict. */
    GlueClient changes() {
        return changes;
    }

    /** For updates of one version of an entry, whose conflicts are final. */
    GlueClient updates() {
        return updates;
    }

    /** Whether Glue did not look at the request, and asks for it again. */
    static boolean isTurnedAway(Throwable failure) {
        return failure instanceof SdkServiceException answer
                && (answer.isThrottlingException() || answer.isClockSkewException());
    }

    @Override
    public void close() {
        resources.reversed().forEach(SdkAutoCloseable::close);
    }

    private static StandardRetryStrategy.Builder retryingOnly(Predicate<Throwable> condition) {
        return DefaultRetryStrategy.standardStrategyBuilder()
                .useClientDefaults(false)
                .retryOnException(condition)
                .treatAsThrottling(GlueClients::isTurnedAway);
    }

    private GlueClient client(AwsCredentialsProvider credentials, StandardRetryStrategy.Builder retries) {
        // With the breaker, a burst of throttled requests would use up the retries of all others
        StandardRetryStrategy strategy = retries.maxAttempts(settings.maxRetries() + 1)
                .circuitBreakerEnabled(false)
                .build();
        return own(at(settings.endpoint(), GlueClient.builder())
                .httpClient(pool)
                .credentialsProvider(credentials)
                .overrideConfiguration(options -> options.retryStrategy(strategy))
                .build());
    }

    private AwsCredentialsProvider credentials(GlueSettings.Login login) {
        AwsCredentialsProvider caller = login.keys()
                .<AwsCredentialsProvider>map(StaticCredentialsProvider::create)
                .orElseGet(() -> own(DefaultCredentialsProvider.builder().build()));
        if (!login.webIdentity() && login.role().isEmpty()) {
            return caller;
        }
        StsClient tokens = own(at(login.tokenService(), StsClient.builder())
                .httpClient(pool)
                .credentialsProvider(caller)
                .build());
        if (login.webIdentity()) {
            return own(StsWebIdentityTokenFileCredentialsProvider.builder()
                    .stsClient(tokens)
                    .build());
        }
        return own(StsAssumeRoleCredentialsProvider.builder()
                .stsClient(tokens)
                .refreshRequest(request -> request.roleArn(login.role().orElseThrow())
                        .roleSessionName(ROLE_SESSION_NAME)
                        .externalId(login.externalId().orElse(null)))
                .build());
    }

    private static <B extends AwsClientBuilder<B, ?>> B at(GlueSettings.Endpoint endpoint, B builder) {
        endpoint.region().map(Region::of).ifPresent(builder::region);
        endpoint.uri().ifPresent(builder::endpointOverride);
        return builder;
    }

    private <T extends SdkAutoCloseable> T own(T resource) {
        resources.add(resource);
        return resource;
    }
}
