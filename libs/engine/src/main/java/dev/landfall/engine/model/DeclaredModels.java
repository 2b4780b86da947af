package dev.landfall.engine.model;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.engine.plan.DeclaredTable;
import dev.landfall.engine.run.MaintenanceRun;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.engine.write.BatchWriter;
import dev.landfall.formats.model.Model;
import dev.landfall.formats.model.ModelFile;
import dev.landfall.ledger.Run;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Shows or runs the DDL that makes a warehouse's tables hold their declared models. */
public final class DeclaredModels {

    /** What one table needs, or has been given. */
    public record Difference(TablePath table, List<String> ddl, List<String> notes) {}

    private final Options options;
    private final ManagedTarget target;
    private final Map<TablePath, Model> models = new LinkedHashMap<>();

    /** A folder stands for the YAML files in and below it. */
    public DeclaredModels(List<Path> paths, Options options, ManagedTarget target) {
        this.options = options;
        this.target = target;
        List<Path> files = paths.stream().flatMap(path -> files(path).stream()).toList();
        if (files.size() > 1 && options.has(SyncOptions.TARGET_TABLE)) {
            throw LandfallException.usage(SyncOptions.TARGET_TABLE + " is for a single model.");
        }
        for (Path file : files) {
            Model read = ModelFile.read(file);
            Model model = options.typed(SyncOptions.TARGET_TABLE).stream()
                    .findFirst()
                    .map(read::withTable)
                    .orElse(read);
            TablePath table = DeclaredTable.path(model, String.valueOf(file.getFileName()), target);
            if (models.put(table, model) != null) {
                throw LandfallException.usage(file + " is a second model of " + table + ".");
            }
        }
    }

    private static List<Path> files(Path path) {
        if (!Files.isDirectory(path)) {
            return List.of(path);
        }
        try (Stream<Path> all = Files.walk(path)) {
            List<Path> found = all.filter(file -> file.toString().matches("(?is).*\\.ya?ml"))
                    .sorted()
                    .toList();
            if (found.isEmpty()) {
                throw LandfallException.usage(path + " has no .yaml file.");
            }
            return found;
        } catch (IOException | UncheckedIOException e) {
            throw LandfallException.usage("The folder " + path + " cannot be read.");
        }
    }

    /** Changes nothing. */
    public List<Difference> diff() {
        return models.entrySet().stream()
                .map(model -> difference(
                        model.getKey(), DeclaredTable.plan(model.getValue(), model.getKey(), options, target)))
                .toList();
    }

    /** Changes each table in a transaction of its own, once all have been found possible. */
    public void apply(Consumer<Difference> applied) {
        List<Difference> differences = diff();
        differences.stream().filter(difference -> difference.ddl().isEmpty()).forEach(applied);
        List<TablePath> due = differences.stream()
                .filter(difference -> !difference.ddl().isEmpty())
                .map(Difference::table)
                .toList();
        if (!due.isEmpty()) {
            new MaintenanceRun(target, "model apply", due)
                    .run(run -> due.forEach(table -> applied.accept(alter(run, table))));
        }
    }

    private Difference alter(Run run, TablePath path) {
        target.createSchema(path.schema());
        DeclaredTable plan = DeclaredTable.plan(requireNonNull(models.get(path)), path, options, target);
        try (BatchWriter noRows = new BatchWriter(target, run, plan.table(), plan.purpose())) {
            noRows.publish(plan.table().staged());
        }
        return difference(path, plan);
    }

    private static Difference difference(TablePath path, DeclaredTable plan) {
        return new Difference(path, plan.table().ddl(), plan.notes());
    }
}
