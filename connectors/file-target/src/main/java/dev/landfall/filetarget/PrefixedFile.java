package dev.landfall.filetarget;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Digest;
import dev.landfall.connector.option.ExportOptions;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.engine.export.Destination;
import dev.landfall.filesystem.StorePath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/** A file that shares the start of its name with others in its folder, and may take their place. */
record PrefixedFile(ExportedFile file, Path prefix, ExportOptions.Prefixed rule) implements Destination.File {
    private static final int SUFFIX_DIGITS = 32;

    /** A file that takes the place of others always has the same name, so that it takes that of its last self in one step. */
    static PrefixedFile of(ExportedFile named, ExportOptions.Prefixed rule) {
        String ending = named.format().gzip() ? ".gz" : "";
        String start = named.path().substring(0, named.path().length() - ending.length());
        Path prefix = named.store()
                .local(start)
                .orElseThrow(() -> LandfallException.usage(ExportOptions.PREFIXED + " is for files on this machine."));
        String path = start + "__"
                + Digest.of(
                                rule == ExportOptions.Prefixed.ADD
                                        ? UUID.randomUUID().toString()
                                        : "")
                        .substring(0, SUFFIX_DIGITS)
                + ending;
        return new PrefixedFile(
                new ExportedFile(named.store(), path, path, named.format(), named.owner(), true), prefix, rule);
    }

    @Override
    public String name() {
        return file.name();
    }

    private List<Path> sharing() {
        return file.store().list(StorePath.parent(file.path())).stream()
                .filter(entry -> !entry.folder() && entry.name().startsWith(String.valueOf(prefix.getFileName())))
                .map(entry -> prefix.resolveSibling(entry.name()))
                .toList();
    }

    @Override
    public void check() {
        if (rule == ExportOptions.Prefixed.REFUSE && !sharing().isEmpty()) {
            throw LandfallException.usage(sharing().get(0)
                    + " exists, and no file's name may start like the target's. Remove it, or choose another name.");
        }
    }

    @Override
    public Destination.Draft begin(TableSchema columns) {
        check();
        return new FileDraft(file, columns, this::removeOthers);
    }

    private void removeOthers() {
        for (Path other : rule == ExportOptions.Prefixed.REPLACE ? sharing() : List.<Path>of()) {
            try {
                if (!other.endsWith(StorePath.name(file.path()))) {
                    Files.deleteIfExists(other);
                }
            } catch (IOException e) {
                throw new LandfallException(
                        LandfallException.Kind.FAILED,
                        name() + " has been written, but " + other + " cannot be removed.",
                        e);
            }
        }
    }
}
