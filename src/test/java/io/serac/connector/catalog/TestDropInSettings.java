package io.serac.connector.catalog;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.reflect.ClassPath;
import io.airlift.configuration.Config;
import io.airlift.configuration.LegacyConfig;
import io.serac.tool.support.Checkout;
import io.trino.plugin.hive.SortingFileWriterConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

final class TestDropInSettings {
    private static final List<String> BUNDLED_PACKAGES = List.of(
            "io.trino.plugin.iceberg",
            "io.trino.plugin.hive.metastore.glue",
            "io.trino.plugin.hive.metastore.thrift",
            "io.trino.plugin.hive.orc",
            "io.trino.plugin.hive.parquet",
            "io.trino.metastore.cache",
            "io.trino.filesystem.memory");

    @Test
    void honoursNotesOrRefusesEverySettingOfTheBundledConnector() throws IOException {
        ClassPath classPath = ClassPath.from(getClass().getClassLoader());
        Set<String> honoured = settingsIn(classPath, "io.serac.connector");
        Set<String> bundled = new TreeSet<>();
        BUNDLED_PACKAGES.forEach(name -> bundled.addAll(settingsIn(classPath, name)));
        settingsOf(SortingFileWriterConfig.class).forEach(name -> bundled.add("iceberg." + name));
        // The file systems are Trino's own
        bundled.removeIf(name -> name.startsWith("gcs."));

        assertThat(bundled).hasSizeGreaterThan(150);
        assertThat(bundled.stream()
                        .filter(name -> honoured.contains(name)
                                == Differences.find(name).isPresent()))
                .as("settings that are both honoured and listed as differences, or neither")
                .isEmpty();
    }

    @Test
    void documentsEveryDifference() throws IOException {
        List<String> page = Files.readAllLines(Checkout.root().resolve("docs/migrating.md"));
        Differences.ALL.forEach((difference, names) -> names.forEach(name -> assertThat(page)
                .as(name)
                .anyMatch(line -> line.contains("`" + name + "`")
                        && line.contains(difference.acceptedValues().isEmpty() ? "| Noted" : "| Refused"))));
    }

    @Test
    void takesPropertiesAsPeopleTypeThem() {
        Map<String, String> typed = Map.of(
                "\uFEFFIceberg.Catalog.Type", "Hive-Metastore \r",
                "hive.metastore.uri ", " thrift://Host:9083\t",
                "iceberg.metadata-cache.enabled", "true",
                "hive.hide-delta-lake-tables", "FALSE");
        assertThat(DropInSettings.apply("lake", typed))
                .isEqualTo(
                        Map.of("iceberg.catalog.type", "Hive-Metastore", "hive.metastore.uri", "thrift://Host:9083"));
    }

    @Test
    void reportsEveryRefusalAtOnce() {
        Map<String, String> properties = Map.of(
                "iceberg.catalog.type", "nessie",
                "iceberg.encryption.kms-type", "aws",
                "parquet.writer.validation-percentage", "5",
                "s3.region", "eu-west-1",
                "S3.Region", "us-east-1");
        assertThatThrownBy(() -> DropInSettings.apply("lake", properties))
                .hasMessageContainingAll(
                        "must be one of hive_metastore, glue, rest, jdbc, hadoop. Use rest",
                        "iceberg.encryption.kms-type is not supported",
                        "parquet.writer.validation-percentage is not supported",
                        "s3.region is set twice");
    }

    private static Set<String> settingsIn(ClassPath classPath, String packageName) {
        return classPath.getTopLevelClassesRecursive(packageName).stream()
                .filter(found -> found.getSimpleName().endsWith("Config"))
                .flatMap(found -> settingsOf(found.load()))
                .collect(toImmutableSet());
    }

    private static Stream<String> settingsOf(Class<?> config) {
        return Stream.of(config.getMethods())
                .flatMap(method -> Stream.concat(
                        Stream.ofNullable(method.getAnnotation(Config.class)).map(Config::value),
                        Stream.ofNullable(method.getAnnotation(LegacyConfig.class))
                                .flatMap(legacy -> Stream.of(legacy.value()))));
    }
}
