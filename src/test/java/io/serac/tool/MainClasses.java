package io.serac.tool;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.serac.error.SeracErrorCode;

/** The compiled classes of the plugin and the planner extension, without their tests. */
final class MainClasses {
    static final JavaClasses ALL = new ClassFileImporter()
            .importUrl(
                    SeracErrorCode.class.getProtectionDomain().getCodeSource().getLocation());

    static final JavaClasses PLUGIN = ALL.that(resideOutsideOfPackage("io.serac.planner.."));

    private MainClasses() {}
}
