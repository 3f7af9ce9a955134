package io.serac.connector;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.reflect.ClassPath;
import com.google.inject.util.Modules;
import io.airlift.configuration.ConfigurationMetadata;
import io.airlift.configuration.ConfigurationMetadata.AttributeMetadata;
import io.airlift.units.DataSize;
import io.airlift.units.Duration;
import io.serac.tool.support.Checkout;
import io.trino.spi.connector.Connector;
import io.trino.testing.TestingConnectorContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * {@code docs/configuration.md} has one row for each property, and no other. A default in backticks is the code's
 * value, and one in words means that the code leaves the property unset.
 */
final class TestConfigurationReference {
    @Test
    void testCatalogProperties() throws Exception {
        Map<String, Object> defaults = new HashMap<>();
        for (ClassPath.ClassInfo found :
                ClassPath.from(getClass().getClassLoader()).getTopLevelClassesRecursive("io.serac.connector")) {
            if (found.getSimpleName().endsWith("Config")) {
                Class<?> config = found.load();
                for (AttributeMetadata attribute : ConfigurationMetadata.getValidConfigurationMetadata(config)
                        .getAttributes()
                        .values()) {
                    defaults.put(
                            attribute.getInjectionPoint().getProperty(),
                            attribute.getGetter().invoke(config.getConstructor().newInstance()));
                }
            }
        }
        assertDocumented("Catalog property", defaults);
    }

    @Test
    void testSessionProperties(@TempDir Path warehouse) throws IOException {
        Connector connector = new SeracConnectorFactory(Modules.EMPTY_MODULE)
                .create(
                        "reference",
                        Map.of("iceberg.catalog.type", "hadoop", "iceberg.catalog.warehouse", warehouse.toString()),
                        new TestingConnectorContext());
        try {
            Map<String, Object> defaults = new HashMap<>();
            // Those that exist only for the bundled connector's clients are in docs/migrating.md.
            connector.getSessionProperties().stream()
                    .filter(property -> !property.getDescription().startsWith("Has no effect"))
                    .forEach(property -> defaults.put(property.getName(), property.getDefaultValue()));
            assertDocumented("Session property", defaults);
        } finally {
            connector.shutdown();
        }
    }

    private static void assertDocumented(String column, Map<String, Object> defaults) throws IOException {
        Map<String, String> documented = documentedDefaults(column);
        assertThat(documented.keySet()).containsExactlyInAnyOrderElementsOf(defaults.keySet());
        SoftAssertions.assertSoftly(softly ->
                documented.forEach((name, cell) -> softly.assertThat(describes(cell, defaults.get(name)))
                        .as("%s is documented as %s, and is %s", name, cell, defaults.get(name))
                        .isTrue()));
    }

    private static boolean describes(String cell, Object value) {
        boolean literal = cell.matches("`[^`]+`");
        String text = cell.replace("`", "");
        return switch (value) {
            case null -> !literal;
            case Optional<?> optional -> describes(cell, optional.orElse(null));
            case Collection<?> values when values.isEmpty() -> !literal;
            case String string when string.isEmpty() -> !literal;
            case DataSize size -> literal && DataSize.valueOf(text).equals(size);
            case Duration duration -> literal && Duration.valueOf(text).equals(duration);
            default -> literal && text.equalsIgnoreCase(value.toString());
        };
    }

    /** The "Default" cell of each name in that column of the page's tables. */
    private static Map<String, String> documentedDefaults(String column) throws IOException {
        Map<String, String> documented = new TreeMap<>();
        List<String> heading = List.of();
        for (String line : Files.readAllLines(Checkout.root().resolve("docs/configuration.md"))) {
            List<String> cells = Splitter.on('|').trimResults().splitToList(line);
            if (!line.startsWith("|")) {
                heading = List.of();
            } else if (heading.isEmpty()) {
                heading = cells;
            } else if (heading.contains(column)
                    && cells.get(heading.indexOf(column)).startsWith("`")) {
                String name = cells.get(heading.indexOf(column)).replace("`", "");
                assertThat(documented.put(name, cells.get(heading.indexOf("Default"))))
                        .as("an earlier row of %s", name)
                        .isNull();
            }
        }
        return documented;
    }
}
