package dev.landfall.cli.command;

import dev.landfall.cli.output.Terminal;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.engine.replay.Replay;
import dev.landfall.engine.replay.ReplayReport;
import dev.landfall.formats.option.FormatOptions;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** {@code landfall rejects replay}. */
public final class ReplayRejectsCommand implements Command {
    private static final Option<String> FILE = Option.text("file", "FILE", "The mended lines; - is standard input.");

    @Override
    public String name() {
        return "rejects replay";
    }

    @Override
    public String description() {
        return "Land exported rejects that have been mended: once, and never over a newer row.";
    }

    @Override
    public List<Option<?>> options() {
        return Targets.optionsAfter(FILE, Replay.ASSUME_LATEST, FormatOptions.NULL_TEXT);
    }

    @Override
    public List<Option<?>> positionals() {
        return List.of(FILE);
    }

    @Override
    public String examples() {
        return """

                Example:
                  landfall rejects export --table orders | jq -c '.row.shipped = null' |
                      landfall rejects replay -
                """;
    }

    @Override
    public int run(Options options, Terminal terminal) {
        String file = options.get(FILE)
                .orElseThrow(
                        () -> LandfallException.usage("Name the FILE of mended rejects, or - for standard input."));
        try (InputStream lines = file.equals("-") ? System.in : Files.newInputStream(Path.of(file))) {
            return Targets.withTarget(options, target -> {
                ReplayReport report = Replay.run(target, lines, options);
                if (options.isOn(SyncOptions.JSON)) {
                    terminal.print(json(report));
                } else {
                    print(report, terminal);
                }
                return report.exitCode();
            });
        } catch (IOException e) {
            throw LandfallException.usage(
                    file + (e instanceof NoSuchFileException ? " does not exist." : " cannot be read."));
        }
    }

    private static void print(ReplayReport report, Terminal terminal) {
        for (ReplayReport.Open open : report.open()) {
            terminal.print("Line %s, reject %s of %s: %s%s"
                    .formatted(
                            open.line(),
                            open.id(),
                            open.target(),
                            open.column() == null ? "" : open.column() + ": ",
                            open.reason()));
        }
        terminal.print(String.format(
                Locale.ROOT,
                "%,d replayed, %,d already replayed, %,d superseded, %,d still rejected.",
                report.replayed(),
                report.alreadyReplayed(),
                report.superseded(),
                report.stillRejected()));
    }

    private static ObjectNode json(ReplayReport report) {
        ObjectNode json = JsonNodeFactory.instance
                .objectNode()
                .put("status", report.exitCode() == 0 ? "done" : "still-rejected")
                .put("replayed", report.replayed())
                .put("alreadyReplayed", report.alreadyReplayed())
                .put("superseded", report.superseded())
                .put("stillRejected", report.stillRejected());
        ArrayNode list = json.putArray("rejects");
        report.open()
                .forEach(open -> list.addObject()
                        .put("line", open.line())
                        .put("id", open.id())
                        .put("target", open.target().toString())
                        .put("column", open.column())
                        .put("reason", open.reason()));
        return json;
    }
}
