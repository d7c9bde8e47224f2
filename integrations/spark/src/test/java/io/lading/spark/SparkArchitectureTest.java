package io.lading.spark;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class SparkArchitectureTest {
    @Test
    void sparkEntersThroughPublicPackagesAlone() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.lading.internal..")
                .check(new ClassFileImporter()
                        .importUrl(LadingSpark.class
                                .getProtectionDomain()
                                .getCodeSource()
                                .getLocation()));
    }
}
