package io.serac.catalog;

import static io.serac.error.SeracErrorCode.ICEBERG_INVALID_METADATA;

import com.google.common.base.Strings;
import io.airlift.json.JsonCodec;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.SchemaTableName;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How Trino's Hive, Iceberg and Delta Lake connectors keep a view in an entry of Hive Metastore or Glue. */
public final class HiveViewText {
    public static final String EXPANDED_TEXT = "/* Presto View */";

    private static final String FLAG = "presto_view";
    public static final Map<String, String> PARAMETERS = Map.of(FLAG, "true", "comment", "Presto View");

    private static final String PREFIX = "/* Presto View: ";
    private static final String SUFFIX = " */";
    private static final JsonCodec<ConnectorViewDefinition> CODEC = JsonCodec.jsonCodec(ConnectorViewDefinition.class);

    private HiveViewText() {}

    public static boolean isView(@Nullable Map<String, String> parameters, @Nullable String originalText) {
        return parameters != null
                && "true".equals(parameters.get(FLAG))
                && Strings.nullToEmpty(originalText).startsWith(PREFIX);
    }

    public static String encode(ConnectorViewDefinition definition) {
        return PREFIX + Base64.getEncoder().encodeToString(CODEC.toJsonBytes(definition)) + SUFFIX;
    }

    /** The view runs as the entry's owner, whom an administrator may have changed since it was defined. */
    public static ConnectorViewDefinition decode(SchemaTableName name, String text, @Nullable String owner) {
        ConnectorViewDefinition view;
        try {
            view = CODEC.fromJson(
                    Base64.getDecoder().decode(text.substring(PREFIX.length(), text.length() - SUFFIX.length())));
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new TrinoException(
                    ICEBERG_INVALID_METADATA, "The definition of view %s is damaged".formatted(name), e);
        }
        if (view.isRunAsInvoker() || Strings.isNullOrEmpty(owner)) {
            return view;
        }
        return new ConnectorViewDefinition(
                view.getOriginalSql(),
                view.getCatalog(),
                view.getSchema(),
                view.getColumns(),
                view.getComment(),
                Optional.of(owner),
                false,
                view.getPath());
    }
}
