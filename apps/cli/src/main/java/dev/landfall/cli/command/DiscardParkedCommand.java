package dev.landfall.cli.command;

import dev.landfall.cli.output.JsonList;
import dev.landfall.cli.output.Terminal;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Glob;
import dev.landfall.connector.name.Plurals;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.Parsers;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.engine.sink.ParkedDiscarder;
import dev.landfall.ledger.ParkedBacklog;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.node.JsonNodeFactory;

/** {@code landfall parked discard}. */
public final class DiscardParkedCommand implements Command {
    private static final Option<String> TABLE =
            Option.list("table", "NAME", "The tables, by their names in the list; * and ? are wildcards.");
    private static final Option<String> STREAM =
            Option.one("stream", "NAME", Parsers::text, "Only this stream's messages.");
    private static final Option<Integer> OLDEST = Option.one(
            "oldest",
            "N",
            Parsers.between(1, 999_999_999),
            "Only so many of each table's oldest messages. A table that was sent whole counts as one. Default: all.");

    @Override
    public String name() {
        return "parked discard";
    }

    @Override
    public String description() {
        return "Give up a table's parked messages, so that later ones can land. Their rows are kept as rejects.";
    }

    @Override
    public List<Option<?>> options() {
        return Targets.optionsAfter(TABLE, STREAM, OLDEST);
    }

    @Override
    public int run(Options options, Terminal terminal) {
        return Targets.withTarget(options, target -> {
            List<ParkedBacklog> chosen = target.ledger().backlogs().stream()
                    .filter(backlog -> isNamed(backlog, options))
                    .toList();
            if (chosen.isEmpty()) {
                throw LandfallException.usage("Name a table that has parked messages with %s. See %s parked list."
                        .formatted(TABLE, terminal.command()));
            }
            Map<ParkedBacklog, ParkedDiscarder.Discarded> done = new LinkedHashMap<>();
            chosen.forEach(backlog -> done.put(
                    backlog,
                    ParkedDiscarder.discard(target, backlog, options.get(OLDEST).orElse(Integer.MAX_VALUE))));
            if (options.isOn(SyncOptions.JSON)) {
                try (JsonList list = new JsonList(terminal, "discarded")) {
                    done.forEach((backlog, gone) -> list.add(JsonNodeFactory.instance
                            .objectNode()
                            .put("target", backlog.target().toString())
                            .put("stream", backlog.stream())
                            .put("messages", gone.messages())
                            .put("rejected", gone.rejects())));
                }
            } else {
                done.forEach((backlog, gone) -> terminal.print("%s: %s discarded, and kept as %s."
                        .formatted(
                                backlog.target(),
                                Plurals.counted(gone.messages(), "message"),
                                Plurals.counted(gone.rejects(), "reject"))));
                terminal.print("See " + terminal.command() + " rejects list --table discarded.");
            }
            return 0;
        });
    }

    private static boolean isNamed(ParkedBacklog backlog, Options options) {
        return options.get(STREAM).map(backlog.stream()::equals).orElse(true)
                && options.all(TABLE).stream()
                        .map(Glob::of)
                        .anyMatch(name -> name.matches(backlog.target().toString())
                                || name.matches(backlog.target().name()));
    }
}
