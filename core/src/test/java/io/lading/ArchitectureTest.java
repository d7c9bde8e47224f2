package io.lading;

import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.properties.HasModifiers.Predicates.modifier;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noMembers;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.lang.ArchCondition;
import com.tngtech.archunit.library.GeneralCodingRules;
import io.lading.internal.job.Job;
import org.junit.jupiter.api.Test;

/** Holds the direction in which the packages know each other. */
class ArchitectureTest {
    private static final JavaClasses CORE = new ClassFileImporter()
            .importUrl(Job.class.getProtectionDomain().getCodeSource().getLocation());

    private static final String FRONT_DOOR = "io\\.lading\\.(Lading|LoadJob|MultiTableJob|RowWriter)(\\$.*)?";

    /** Public classes whose work is done by an internal package or a library. */
    private static final String FACADES = "io\\.lading\\.(Options|spi\\.(Logins|TableNames|JsonObject))(\\$.*)?";

    @Test
    void theApiShowsNoInternalType() {
        DescribedPredicate<JavaClass> internal = resideInAPackage("io.lading.internal..");
        noMembers()
                .that()
                .areDeclaredInClassesThat()
                .resideInAnyPackage("io.lading", "io.lading.spi")
                .and()
                .areDeclaredInClassesThat()
                .arePublic()
                .and(modifier(JavaModifier.PUBLIC).or(modifier(JavaModifier.PROTECTED)))
                .should(ArchCondition.from(DescribedPredicate.<JavaMember>describe(
                        "name an internal type",
                        member -> member.getAllInvolvedRawTypes().stream().anyMatch(internal))))
                .check(CORE);
        noClasses()
                .that()
                .resideInAPackage("io.lading")
                .should()
                .beAssignableTo(internal)
                .check(CORE);
    }

    @Test
    void coreNeitherPrintsNorChangesTheProcess() {
        GeneralCodingRules.NO_CLASSES_SHOULD_ACCESS_STANDARD_STREAMS.check(CORE);
        noClasses()
                .should()
                .callMethodWhere(target(nameMatching("setProperty|setDefault|addShutdownHook|exit"))
                        .and(target(owner(nameMatching("java.(lang.(System|Runtime)|util.(Locale|TimeZone))")))))
                .check(CORE);
    }

    @Test
    void jobAndBillAreAtTheBottom() {
        classes()
                .that()
                .resideInAnyPackage("io.lading.internal.job..", "io.lading")
                .and()
                .haveNameNotMatching(FRONT_DOOR + "|" + FACADES)
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "io.lading.internal.job..", "io.lading", "io.lading.spi", "java..", "org.jspecify..")
                .check(CORE);
    }

    @Test
    void sourcesKnowNothingOfServersValuesOrWriting() {
        noClasses()
                .that()
                .resideInAPackage("io.lading.internal.source..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "io.lading.internal.server..",
                        "io.lading.internal.value..",
                        "io.lading.internal.row..",
                        "io.lading.internal.write..",
                        "java.sql..")
                .check(CORE);
    }

    @Test
    void nothingDependsOnLoad() {
        noClasses()
                .that()
                .resideOutsideOfPackage("io.lading.internal.load..")
                .and()
                .haveNameNotMatching(FRONT_DOOR)
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.lading.internal.load..")
                .check(CORE);
    }

    @Test
    void rowsReachATableThroughOneApplier() {
        classes()
                .that()
                .resideInAPackage("io.lading.internal.apply")
                .and()
                .haveNameMatching(".*(Applier|Transport)")
                .and()
                .doNotHaveSimpleName("ChunkApplier")
                .should()
                .bePackagePrivate()
                .check(CORE);
        noClasses()
                .that()
                .resideOutsideOfPackages("io.lading.internal.apply", "io.lading.internal.server..")
                .should()
                .callMethodWhere(target(nameMatching("load|bulk")).and(target(owner(nameMatching(".*\\.Session")))))
                .check(CORE);
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("io.lading.internal.(*)..").should().beFreeOfCycles().check(CORE);
    }

    @Test
    void coreKnowsNoFrontDoorAndNoPlugIn() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "io.lading.cli..",
                        "io.lading.internal.sandbox..",
                        "io.lading.internal.formats..",
                        "io.lading.internal.remote..",
                        "picocli..",
                        "software.amazon..",
                        "org.apache.hadoop..",
                        "org.apache.kafka..",
                        "org.apache.spark..",
                        "org.apache.parquet..",
                        "org.apache.avro..",
                        "org.apache.orc..",
                        "org.apache.poi..",
                        "org.dhatim..")
                .check(CORE);
    }
}
