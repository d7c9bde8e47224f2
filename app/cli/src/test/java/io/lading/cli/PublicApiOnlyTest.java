package io.lading.cli;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

/** What the command line can do, any other program can do through the library. */
class PublicApiOnlyTest {
    private static final JavaClasses CLI = new ClassFileImporter()
            .importUrl(Main.class.getProtectionDomain().getCodeSource().getLocation());

    @Test
    void theCommandLineUsesNoInternalsButThoseOfItsOwnLibraries() {
        noClasses()
                .should()
                .dependOnClassesThat(resideInAPackage("io.lading.internal..")
                        .and(resideOutsideOfPackages("io.lading.internal.sandbox..", "io.lading.internal.compat..")))
                .check(CLI);
    }

    @Test
    void itsPackagesFormNoCycle() {
        slices().matching("io.lading.cli.(*)..").should().beFreeOfCycles().check(CLI);
    }
}
