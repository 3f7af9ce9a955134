package io.serac.connector.catalog;

import static io.trino.spi.StandardErrorCode.CONFIGURATION_INVALID;
import static java.util.Locale.ENGLISH;

import com.google.common.base.CharMatcher;
import io.airlift.log.Logger;
import io.trino.spi.TrinoException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Prepares a catalog's properties for binding, so that a file written for the bundled connector works as it is. */
public final class DropInSettings {
    private static final Logger log = Logger.get(DropInSettings.class);
    private static final String TYPE = "iceberg.catalog.type";
    private static final Set<String> TYPES_BEHIND_REST = Set.of("nessie", "snowflake");
    // A byte order mark, as UTF-8 and as the Latin-1 in which properties files are read
    private static final CharMatcher AROUND_NAME =
            CharMatcher.whitespace().or(CharMatcher.anyOf("\uFEFF\u00EF\u00BB\u00BF"));

    private DropInSettings() {}

    /** Tidies names and values, drops with a note what Serac does differently, and refuses what it must not ignore. */
    public static Map<String, String> apply(String catalogName, Map<String, String> properties) {
        Map<String, String> tidy = new TreeMap<>();
        Set<String> problems = new LinkedHashSet<>();
        properties.forEach((typed, value) -> {
            String name = AROUND_NAME.trimFrom(typed).toLowerCase(ENGLISH);
            String other = tidy.put(name, value.strip());
            if (other != null && !other.equals(value.strip())) {
                problems.add(name + " is set twice, in different letter case");
            }
        });
        Optional.ofNullable(tidy.get(TYPE)).flatMap(DropInSettings::checkType).ifPresent(problems::add);

        Map<String, String> kept = new HashMap<>();
        tidy.forEach((name, value) -> {
            Optional<Difference> difference = Differences.find(name).filter(_ -> name.contains("."));
            if (difference.isEmpty()) {
                kept.put(name, value);
            } else if (difference.get().accepts(value)) {
                log.info(
                        "Catalog %s: %s has no effect. %s",
                        catalogName, name, difference.get().reason());
            } else {
                problems.add("%s is not supported. %s"
                        .formatted(name, difference.get().reason()));
            }
        });
        if (!problems.isEmpty()) {
            throw new TrinoException(
                    CONFIGURATION_INVALID, "Catalog %s: %s".formatted(catalogName, String.join("\n", problems)));
        }
        return kept;
    }

    private static Optional<String> checkType(String value) {
        String type = value.toLowerCase(ENGLISH).replace('-', '_');
        List<String> valid = Stream.of(CatalogType.values())
                .map(known -> known.name().toLowerCase(ENGLISH))
                .toList();
        if (valid.contains(type)) {
            return Optional.empty();
        }
        return Optional.of("%s is '%s', and must be one of %s%s"
                .formatted(
                        TYPE,
                        value,
                        String.join(", ", valid),
                        TYPES_BEHIND_REST.contains(type)
                                ? ". Use rest, with the service's Iceberg REST endpoint"
                                : ""));
    }
}
