package io.lading.stream;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.properties.HasModifiers.Predicates.modifier;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noMembers;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.lang.ArchCondition;
import org.junit.jupiter.api.Test;

class StreamArchitectureTest {
    @Test
    void theApiShowsNoInternalType() {
        noMembers()
                .that()
                .areDeclaredInClassesThat()
                .resideInAPackage("io.lading.stream..")
                .and(modifier(JavaModifier.PUBLIC))
                .should(ArchCondition.from(DescribedPredicate.<JavaMember>describe(
                        "name an internal type",
                        member -> member.getAllInvolvedRawTypes().stream()
                                .anyMatch(resideInAPackage("io.lading.internal..")))))
                .check(new ClassFileImporter()
                        .importUrl(ChangeStream.class
                                .getProtectionDomain()
                                .getCodeSource()
                                .getLocation()));
    }
}
