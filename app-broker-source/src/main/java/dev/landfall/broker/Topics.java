package dev.landfall.broker;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.MessageOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.schema.Column;
import dev.landfall.messages.MessageRows;
import java.util.List;

/** The topics or queues that a job names. */
public record Topics(List<String> names, String prefix, boolean oneTable) {
    /** The prefix is for a job with no name of its own. */
    public static Topics of(Options options, String prefix, String noun, List<Column> columns) {
        if (!options.has(MessageOptions.TOPIC)) {
            throw LandfallException.usage("Name the %s to read with %s.".formatted(noun, MessageOptions.TOPIC));
        }
        MessageRows.check(options, columns);
        return new Topics(
                options.all(MessageOptions.TOPIC).stream().distinct().toList(),
                options.get(SyncOptions.NAME).orElse(prefix),
                options.get(SyncOptions.TARGET_TABLE)
                        .filter(table -> !table.toString().contains("{table}"))
                        .isPresent());
    }
}
