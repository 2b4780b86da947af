package dev.landfall.cli.command;

import dev.landfall.cli.output.JsonList;
import dev.landfall.cli.output.Terminal;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.Parsers;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.engine.model.DeclaredModels;
import dev.landfall.engine.target.ManagedTarget;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** {@code landfall model diff} and {@code apply}. */
public record ModelCommand(String name, String description, boolean applies) implements Command {

    public static final Command DIFF =
            new ModelCommand("model diff", "Show the DDL that would make tables hold their models.", false);
    public static final Command APPLY = new ModelCommand(
            "model apply",
            "Create or alter tables to hold their models, in any schema. Nothing is dropped or narrowed.",
            true);

    private static final Option<String> MODEL =
            Option.many("model", "FILE", Parsers::text, "Models' YAML files, or folders of them.");

    @Override
    public List<Option<?>> options() {
        return Targets.optionsAfter(MODEL, SyncOptions.TARGET_TABLE, MappingOptions.CASE);
    }

    @Override
    public List<Option<?>> positionals() {
        return List.of(MODEL);
    }

    @Override
    public int run(Options typed, Terminal terminal) {
        if (!typed.has(MODEL)) {
            throw LandfallException.usage("Name a model's file. '" + terminal.command() + " model infer' drafts one.");
        }
        return Targets.with(typed, options -> {
            List<DeclaredModels.Difference> differences = new ArrayList<>();
            Consumer<DeclaredModels.Difference> shown =
                    options.isOn(SyncOptions.JSON) ? differences::add : each -> print(each, terminal);
            try (ManagedTarget target = ManagedTarget.open(options, 1)) {
                DeclaredModels models = new DeclaredModels(
                        options.all(MODEL).stream().map(Path::of).toList(), options, target);
                if (applies) {
                    models.apply(shown);
                } else {
                    models.diff().forEach(shown);
                }
            }
            if (options.isOn(SyncOptions.JSON)) {
                printJson(differences, terminal);
            }
            return 0;
        });
    }

    /** As a script that a client can run. */
    private void print(DeclaredModels.Difference difference, Terminal terminal) {
        terminal.print("-- " + difference.table()
                + (difference.ddl().isEmpty() ? " holds its model." : applies ? " has been changed:" : " needs:"));
        difference.ddl().forEach(statement -> (statement + ";").lines().forEach(terminal::print));
        difference.notes().forEach(note -> terminal.print("-- " + note));
    }

    private static void printJson(List<DeclaredModels.Difference> differences, Terminal terminal) {
        try (JsonList list = new JsonList(terminal, "tables")) {
            for (DeclaredModels.Difference difference : differences) {
                ObjectNode table = JsonNodeFactory.instance
                        .objectNode()
                        .put("target", difference.table().toString());
                difference.ddl().forEach(table.putArray("ddl")::add);
                difference.notes().forEach(table.putArray("notes")::add);
                list.add(table);
            }
        }
    }
}
