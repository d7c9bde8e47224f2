package io.lading.connect;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class ConnectArchitectureTest {
    @Test
    void theSinkUsesOnlyThePublicApi() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.lading.internal..")
                .check(new ClassFileImporter()
                        .importUrl(LadingSinkTask.class
                                .getProtectionDomain()
                                .getCodeSource()
                                .getLocation()));
    }
}
