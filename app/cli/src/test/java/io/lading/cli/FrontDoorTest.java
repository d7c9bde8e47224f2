package io.lading.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class FrontDoorTest {
    @Test
    void theCommandLineStaysOutOfThePipeline() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "io.lading.internal.write..",
                        "io.lading.internal.ledger..",
                        "io.lading.internal.plan..",
                        "io.lading.internal.row..",
                        "io.lading.internal.sort..")
                .check(new ClassFileImporter()
                        .importUrl(
                                Main.class.getProtectionDomain().getCodeSource().getLocation()));
    }
}
