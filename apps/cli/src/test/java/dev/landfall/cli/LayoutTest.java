package dev.landfall.cli;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LayoutTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("testkit"))
            .importPackages("dev.landfall");

    @Test
    void dependenciesPointFromAppsToConnectorsToLibraries() {
        mayUseOnly("connector");
        mayUseOnly("formats", "connector");
        mayUseOnly("parquet", "connector", "formats");
        mayUseOnly("filesystem", "connector");
        mayUseOnly("jdbc", "connector");
        mayUseOnly("transform", "connector", "formats");
        mayUseOnly("messages", "connector", "formats", "transform");
        mayUseOnly("ledger", "connector", "jdbc");
        mayUseOnly("embedded", "connector", "ledger");
        mayUseOnly("modelsync", "connector", "ledger");
        mayUseOnly("engine", "connector", "formats", "transform", "messages", "ledger", "modelsync");
        mayUseOnly("verify", "connector", "transform", "ledger", "modelsync", "engine");
        mayUseOnly("jobs", "connector", "formats", "transform", "ledger", "engine");
        mayUseOnly("reader", "connector", "jdbc");
        mayUseOnly("writer", "connector", "jdbc", "ledger");
        for (String broker : List.of("mqtt", "syslog", "broker")) {
            mayUseOnly(broker, "connector", "formats", "transform", "messages");
        }
        mayUseOnly("files", "connector", "formats", "parquet", "transform", "filesystem");
        mayUseOnly("filetarget", "connector", "formats", "parquet", "filesystem");
        mayUseOnly("api", "connector", "formats", "transform");
        mayUseOnly("cdc", "connector", "jdbc", "reader", "transform");
        mayUseOnly("tablesync", "connector", "ledger", "engine", "jobs");
    }

    /** Modules go by their packages under {@code dev.landfall}. */
    private static void mayUseOnly(String module, String... others) {
        String[] allowed = Stream.concat(Stream.of(module), Stream.of(others))
                .map(name -> "dev.landfall." + name + "..")
                .toArray(String[]::new);
        noClasses()
                .that()
                .resideInAPackage("dev.landfall." + module + "..")
                .should()
                .dependOnClassesThat(resideInAnyPackage("dev.landfall..").and(resideOutsideOfPackages(allowed)))
                .check(PRODUCT);
    }

    /** Every other class reads rows with a {@code RowCursor}, and writes them with the setters of {@code RowBatchBuilder}. */
    @Test
    void onlyTheRowClassesAndTheFastPathsKnowThePackedLayout() {
        List<String> allowed = List.of(
                // The row classes and the converters.
                "connector.packed.*",
                "connector.row.*",
                "connector.convert.*",
                // PostgreSQL's COPY.
                "reader.postgres.CopyCursor",
                "reader.postgres.PostgresRelation",
                "reader.postgres.UncheckedText",
                "writer.postgres.CopyFormat",
                // MySQL's row reader, its LOAD DATA writer, and the binlog's values.
                "reader.mysql.TimeText",
                "writer.mysql.Digits",
                "writer.mysql.LineLoad",
                "writer.mysql.ValueWriter",
                "cdc.mysql.Times",
                // The packer of CSV and other text formats.
                "formats.spelling.Dates",
                "formats.table.CellWriter",
                "formats.table.ColumnProfile",
                // The hashing of verify.
                "verify.Hash",
                "verify.HashedRow",
                "verify.ValueForm",
                // Those that store packed rows as they are.
                "messages.ChangeBatchFormat",
                "filetarget.RowSpool");

        assertThat(PRODUCT.stream()
                        .filter(LayoutTest::knowsThePackedLayout)
                        .map(type -> type.getName().replaceAll("^dev\\.landfall\\.|\\$.*", ""))
                        .filter(name -> !allowed.contains(name) && !allowed.contains(name.replaceFirst("[^.]+$", "*"))))
                .as("classes that should use the typed accessors")
                .isEmpty();
    }

    /** The class file is searched, since a constant that the compiler has inlined leaves only its class's name there. */
    private static boolean knowsThePackedLayout(JavaClass type) {
        Pattern names = Pattern.compile("dev/landfall/connector/(packed/(?!PackedWriter)|row/PackedRows)");
        String methods =
                "dev\\.landfall\\.connector\\.\\w+\\.(RowBatch\\.(data|offset)\\(|Value\\.(data|at)\\(|\\w+\\.(putFields|addRow)\\(\\[B).*";
        try (InputStream file = type.getSource().orElseThrow().getUri().toURL().openStream()) {
            return names.matcher(new String(file.readAllBytes(), ISO_8859_1)).find()
                    || type.getAccessesFromSelf().stream()
                            .anyMatch(access -> access.getTarget().getFullName().matches(methods));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A plugin's class loader shares nothing else, so a library's class in a signature would be another class there. */
    @Test
    void theApiExposesOnlyItselfAndTheJdk() {
        assertThat(PRODUCT.stream()
                        .filter(type -> type.getPackageName().startsWith("dev.landfall.connector"))
                        .filter(type -> type.getModifiers().contains(JavaModifier.PUBLIC))
                        .flatMap(type -> type.getMembers().stream())
                        .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC)
                                || member.getModifiers().contains(JavaModifier.PROTECTED))
                        .flatMap(member -> member.getAllInvolvedRawTypes().stream())
                        .map(JavaClass::getPackageName)
                        .distinct())
                .contains("java.util")
                .allMatch(name -> name.matches("javax?\\..*|dev\\.landfall\\.connector.*"));
    }

    @Test
    void onlyTheAppsKnowSpring() {
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.landfall.tablesync..", "dev.landfall.cli..", "dev.landfall.embedded..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.springframework..")
                .check(PRODUCT);
    }

    @Test
    void theEngineAndTheApiKnowNoDatabase() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.landfall.connector..", "dev.landfall.engine..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.sql..", "javax.sql..")
                .check(PRODUCT);
    }

    @Test
    void theEnginesPackagesHaveNoCycles() {
        slices().matching("dev.landfall.engine.(*)..").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void nothingThatTheCommandRunsKnowsTheStreamApps() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.springframework.cloud.stream..", "dev.landfall.streaming..")
                .check(PRODUCT);
    }

    @Test
    void onlyItsConnectorKnowsKafkaAndThatOnlyItsClient() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.landfall.broker.kafka..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.kafka..")
                .check(PRODUCT);
        noClasses()
                .should()
                .dependOnClassesThat(resideInAnyPackage("kafka..", "org.apache.kafka..")
                        .and(resideOutsideOfPackages("org.apache.kafka.clients..", "org.apache.kafka.common..")))
                .check(PRODUCT);
    }
}
