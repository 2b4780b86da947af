package dev.landfall.cli.output;

import static java.util.stream.Collectors.joining;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.HttpUrl;
import dev.landfall.connector.connection.Connections;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.Parsers;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.engine.options.AlertOptions;
import dev.landfall.engine.options.OptionCatalog;
import dev.landfall.engine.relay.ChangeSourceJob;
import dev.landfall.engine.report.SyncReport;
import dev.landfall.jobs.variable.Variables;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Commands for the user to paste into a shell, made from the options that they typed but never holding a password or another secret.
 *
 * @param command how the user called Landfall
 */
public record NextCommands(String command, Options typed) {

    /** An API has just the one table, and any part of its request may be a key. A change source's tables cannot be run apart. */
    public boolean canRerun() {
        return !HttpUrl.SCHEMES.contains(EndpointOptions.SOURCE.resolve(typed).scheme())
                && ChangeSourceJob.connector(typed).isEmpty();
    }

    /** The same sync, of the tables that failed. */
    public String rerun(SyncReport report) {
        List<String> words = new ArrayList<>(List.of(command, "sync"));
        shown(EndpointOptions.SOURCE).ifPresent(words::add);
        shown(EndpointOptions.TARGET).ifPresent(words::add);
        shown(EndpointOptions.LEDGER)
                .ifPresent(
                        url -> words.addAll(List.of(EndpointOptions.LEDGER.url().toString(), url)));
        List<TablePath> failed = report.failedTables().stream()
                .map(table -> table.source().table())
                .toList();
        Options options = typed.with(
                SourceOptions.SHARD,
                typed.all(SourceOptions.SHARD).stream()
                        .map(shard -> Connections.shown(Endpoint.Role.SOURCE, shard))
                        .toList());
        if (!typed.has(SourceOptions.QUERY)) {
            options = options.with(
                    SyncOptions.TABLE,
                    failed.stream().map(NextCommands::pattern).toList());
        }
        // An exclusion also keeps a table out of a merge, and its rows out of a table that it inherits from.
        options = options.with(
                SyncOptions.EXCLUDE_TABLE,
                Stream.concat(
                                typed.has(SourceOptions.MERGE)
                                        ? typed.typed(SyncOptions.EXCLUDE_TABLE).stream()
                                        : Stream.empty(),
                                report.failedTables().stream()
                                        .flatMap(table -> table.apart().stream())
                                        .filter(table -> !failed.contains(table))
                                        .map(NextCommands::pattern))
                        .distinct()
                        .toList());
        if (typed.has(CursorOptions.CURSOR)
                && report.failedTables().stream().allMatch(table -> table.mode().equals("replace"))
                && !typed.get(WriteOptions.MODE).equals(Optional.of(WriteOptions.Mode.REPLACE))) {
            // These tables cannot use the cursor, which is an error when no other table does.
            for (Option<?> option : CursorOptions.ALL) {
                options = options.with(option, List.of());
            }
            options = options.with(WriteOptions.MODE, List.of());
        }
        for (Option<?> option : OptionCatalog.of(typed)) {
            if (!typed.holdsSecret(option) && !EndpointOptions.isUrl(option)) {
                add(words, option, options);
            }
        }
        return quoted(words);
    }

    /** A comma would part a name in two, and a wildcard matches it as well. */
    private static String pattern(TablePath table) {
        return table.toString().replace(',', '?');
    }

    public String listRejects() {
        List<String> words = new ArrayList<>(List.of(command, "rejects", "list"));
        for (EndpointOptions end : List.of(EndpointOptions.TARGET, EndpointOptions.LEDGER)) {
            shown(end).ifPresent(url -> words.addAll(List.of(end.url().toString(), url)));
            add(words, end.passwordFile(), typed);
            add(words, end.passwordVariable(), typed);
        }
        return quoted(words);
    }

    /** Whether a URL was typed with its password in it, or a connector's option with a secret. */
    boolean leavesOutPassword() {
        return EndpointOptions.ENDS.stream().anyMatch(end -> typed.has(end.password()))
                || OptionCatalog.of(typed).stream()
                        .anyMatch(option -> !option.equals(AlertOptions.WEBHOOK) && typed.holdsSecret(option))
                || Stream.concat(
                                EndpointOptions.ENDS.stream().map(EndpointOptions::url), Stream.of(SourceOptions.SHARD))
                        .flatMap(option -> typed.all(option).stream())
                        .anyMatch(url -> Connections.holdsSecret(Endpoint.Role.SOURCE, url));
    }

    private Optional<String> shown(EndpointOptions end) {
        return typed.get(end.url()).map(url -> Connections.shown(end.role(), url));
    }

    private static void add(List<String> words, Option<?> option, Options options) {
        List<String> values = options.typed(option);
        if (option.arity() == Option.Arity.LIST && !values.isEmpty()) {
            values = List.of(String.join(",", values));
        }
        for (String value : values.stream().map(Variables::escaped).toList()) {
            if (!option.isFlag()) {
                words.addAll(value.startsWith("-") ? List.of(option + "=" + value) : List.of(option.toString(), value));
            } else if (Parsers.truth(value)) {
                words.add(option.toString());
            }
        }
    }

    private static String quoted(List<String> words) {
        return words.stream().map(NextCommands::quoted).collect(joining(" "));
    }

    private static String quoted(String word) {
        if (word.matches("[\\w@%+=:,./-]+")) {
            return word;
        }
        if (word.chars().noneMatch(Character::isISOControl)) {
            return "'" + word.replace("'", "'\\''") + "'";
        }
        return "$'" + Terminal.printable(word.replace("\\", "\\\\").replace("'", "\\'")) + "'";
    }
}
