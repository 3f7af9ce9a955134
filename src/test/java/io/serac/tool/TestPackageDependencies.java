package io.serac.tool;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

final class TestPackageDependencies {
    /** Each package may use only those before it. */
    private static final List<String> ORDER = Stream.of(
                    "error",
                    "metrics",
                    "cache",
                    "type",
                    "vector",
                    "storage",
                    "avro",
                    "expression",
                    "catalog",
                    "manifest",
                    "format",
                    "delete",
                    "plan",
                    "scan",
                    "aggregate",
                    "write",
                    "connector")
            .map(name -> "io.serac." + name + "..")
            .toList();

    @Test
    void testEveryPackageHasAPlaceInTheOrder() {
        classes().should().resideInAnyPackage(ORDER.toArray(String[]::new)).check(MainClasses.PLUGIN);
    }

    @Test
    void testPackagesUseOnlyEarlierOnes() {
        for (int index = 0; index < ORDER.size() - 1; index++) {
            noClasses()
                    .that()
                    .resideInAPackage(ORDER.get(index))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(ORDER.subList(index + 1, ORDER.size()).toArray(String[]::new))
                    .check(MainClasses.ALL);
        }
    }

    @Test
    void testNoCyclesEvenAmongSubPackages() {
        slices().matching("io.serac.(**)").should().beFreeOfCycles().check(MainClasses.ALL);
    }

    @Test
    void testWiringStaysInTheConnector() {
        noClasses()
                .that()
                .resideOutsideOfPackage("io.serac.connector..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("com.google.inject..", "io.airlift.configuration..")
                .check(MainClasses.PLUGIN);
    }

    /** In a server they have different class loaders. */
    @Test
    void testPluginAndPlannerExtensionDoNotSeeEachOther() {
        noClasses()
                .that()
                .resideInAPackage("io.serac.planner..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(ORDER.toArray(String[]::new))
                .check(MainClasses.ALL);
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.serac.planner..", "io.trino.sql..", "io.trino.metadata..", "io.trino.server..")
                .check(MainClasses.PLUGIN);
    }

    /** {@link TestPackagedPlugin} checks the rest: that whatever is used is in the plugin's folder. */
    @Test
    void testNoBundledConnectorOrHadoop() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "io.trino.plugin.iceberg..",
                        "io.trino.plugin.hive..",
                        "io.trino.metastore..",
                        "org.apache.hadoop..")
                .check(MainClasses.ALL);
    }
}
