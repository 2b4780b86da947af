package dev.landfall.streaming.source;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class SourceAppLayoutTest {
    @Test
    void nothingThatASourceAppRunsNeedsTheLedger() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "dev.landfall.streaming.source..",
                        "dev.landfall.streaming.app..",
                        "dev.landfall.engine.app..",
                        "dev.landfall.engine.follow..")
                .should()
                .transitivelyDependOnClassesThat()
                .resideInAnyPackage("dev.landfall.ledger..", "dev.landfall.modelsync..")
                .because("the source apps are packaged without those modules")
                .check(new ClassFileImporter()
                        .withImportOption(new ImportOption.DoNotIncludeTests())
                        .importPackages("dev.landfall.streaming", "dev.landfall.engine"));
    }
}
