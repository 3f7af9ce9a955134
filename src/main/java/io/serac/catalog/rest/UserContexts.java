package io.serac.catalog.rest;

import io.airlift.json.JsonCodec;
import io.trino.spi.security.ConnectorIdentity;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.catalog.SessionCatalog.SessionContext;
import org.apache.iceberg.rest.auth.OAuth2Properties;

/** Tells a REST catalog who runs a query. */
final class UserContexts {
    static final String USER = "user";
    static final String SOURCE = "source";

    private static final JsonCodec<Map<String, Object>> JSON = JsonCodec.mapJsonCodec(String.class, Object.class);

    private UserContexts() {}

    static SessionContext create(RestSettings settings, String sessionId, ConnectorIdentity user, String source) {
        Map<String, String> properties = Map.of(
                USER,
                user.getUser(),
                SOURCE,
                source,
                "trinoCatalog",
                settings.catalogName(),
                "trinoVersion",
                settings.trinoVersion());
        Map<String, String> credentials = new HashMap<>(user.getExtraCredentials());
        credentials.put(OAuth2Properties.JWT_TOKEN_TYPE, subjectToken(settings, user, properties));
        return new SessionContext(sessionId, user.getUser(), credentials, properties, user);
    }

    /** An unsigned JWT that names the user. The catalog trusts it because Trino's own token comes with it. */
    private static String subjectToken(RestSettings settings, ConnectorIdentity user, Map<String, String> properties) {
        Map<String, Object> claims = new HashMap<>(properties);
        claims.putAll(Map.of(
                "sub",
                user.getUser(),
                "iss",
                settings.trinoVersion(),
                "iat",
                Instant.now().getEpochSecond()));
        Base64.Encoder encoder = Base64.getUrlEncoder().withoutPadding();
        return encoder.encodeToString(JSON.toJsonBytes(Map.of("alg", "none"))) + "."
                + encoder.encodeToString(JSON.toJsonBytes(claims)) + ".";
    }
}
