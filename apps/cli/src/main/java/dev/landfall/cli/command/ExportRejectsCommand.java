package dev.landfall.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.landfall.cli.output.Terminal;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Plurals;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.engine.replay.RejectLine;
import dev.landfall.ledger.Ledger;
import dev.landfall.ledger.RejectQuery;
import dev.landfall.ledger.TableStatus;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import tools.jackson.databind.node.JsonNodeFactory;

/** {@code landfall rejects export}. */
public final class ExportRejectsCommand implements Command {
    private static final Option<String> OUTPUT =
            Option.text("output", "FILE", "Write this file, for its owner's eyes only. Default: standard output.");

    @Override
    public String name() {
        return "rejects export";
    }

    @Override
    public String description() {
        return "Write the open rejects as JSON Lines, to be mended and replayed.";
    }

    @Override
    public List<Option<?>> options() {
        return Targets.optionsAfter(LedgerTables.TABLE, OUTPUT);
    }

    @Override
    public int run(Options options, Terminal terminal) {
        return Targets.withLedger(options, ledger -> {
            RejectQuery query = new RejectQuery(
                    LedgerTables.select(ledger, options).stream()
                            .map(TableStatus::target)
                            .toList(),
                    false,
                    Long.MAX_VALUE);
            String file = options.get(OUTPUT).orElse("-");
            if (file.equals("-")) {
                ledger.rejects(query, reject -> {
                    terminal.out().println(RejectLine.of(reject));
                    if (terminal.out().checkError()) {
                        throw LandfallException.failed(
                                "Standard output cannot be written, so the export is not whole.");
                    }
                });
                return 0;
            }
            long count = save(ledger, query, Path.of(file));
            if (options.isOn(SyncOptions.JSON)) {
                terminal.print(JsonNodeFactory.instance
                        .objectNode()
                        .put("exported", count)
                        .put("file", file));
            } else {
                terminal.print(Plurals.counted(count, "reject") + " written to " + file + ".");
            }
            return 0;
        });
    }

    /** The file appears whole or not at all. A temporary file is its owner's alone from the start. */
    private static long save(Ledger ledger, RejectQuery query, Path file) {
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw LandfallException.usage(file + " is not a plain file. Name one, or leave " + OUTPUT + " out.");
        }
        try {
            Path real = Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
            Path partial = Files.createTempFile(requireNonNull(real.getParent()), ".landfall-export", null);
            try {
                long count = write(ledger, query, partial);
                Files.move(partial, real, StandardCopyOption.ATOMIC_MOVE);
                return count;
            } finally {
                Files.deleteIfExists(partial);
            }
        } catch (NoSuchFileException | AccessDeniedException e) {
            throw LandfallException.usage(file + " cannot be written: its folder is missing, or closed to you.");
        } catch (IOException | UncheckedIOException e) {
            throw LandfallException.failed(file + " cannot be written: " + e.getMessage() + ".");
        }
    }

    private static long write(Ledger ledger, RejectQuery query, Path file) throws IOException {
        AtomicLong count = new AtomicLong();
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE);
                Writer out = Channels.newWriter(channel, UTF_8)) {
            ledger.rejects(query, reject -> {
                try {
                    out.write(RejectLine.of(reject) + "\n");
                    count.incrementAndGet();
                } catch (IOException e) {
                    throw new UncheckedIOException(e.getMessage(), e);
                }
            });
            out.flush();
            channel.force(true);
        }
        return count.get();
    }
}
