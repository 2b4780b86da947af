package dev.landfall.filetarget;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.Parsers;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.filesystem.Entry;
import dev.landfall.filesystem.Store;
import dev.landfall.filesystem.StorePath;
import dev.landfall.filesystem.Stores;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Names each table's file or folder after the target's path. A table's name is its whole path, after the server's
 * address if it has one. A folder's ends in a slash.
 */
final class TableNames {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{(name|schema|table)}");
    private static final Pattern ADDRESS = Pattern.compile("^\\w+://[^/]*");

    /** What would lead out of the folder, hide the file or not be a name everywhere. */
    private static final Pattern UNFIT = Pattern.compile("^\\.|[/\\\\:*?\"<>|%\\p{Cntrl}]");

    private final Store store;
    private final Options options;
    private final String address;
    private final boolean inFolder;
    private final String template;
    private final Optional<FileFormat> format;
    private final Pattern contained;

    TableNames(Endpoint endpoint, Store store, Options options) {
        this.store = store;
        this.options = options;
        this.address = endpoint.scheme().equals(Endpoint.FILE)
                ? ""
                : endpoint.url().replaceFirst("(?s)(\\w+://)(?:[^/?]*@)?([^/?]*).*", "$1$2");
        String path = store.path();
        this.inFolder = Stores.endsInSlash(endpoint)
                || (!FileFormat.hasEnding(path)
                        && !options.has(ExportOptions.PREFIXED)
                        && store.stat(path).filter(Entry::folder).isPresent());
        if (!inFolder
                && PLACEHOLDER.matcher(StorePath.name(path)).replaceAll("").matches("(?s).*[*?{}].*")) {
            throw LandfallException.usage(
                    "A target's name has no wildcards. It may have {name}, {schema} and {table}, as in out/{table}.csv.");
        }
        this.template = inFolder
                ? StorePath.child(
                        path,
                        "{table}."
                                + Parsers.word(options.get(ExportOptions.FORMAT).orElse(ExportOptions.Format.CSV)))
                : path;
        this.format = FileFormat.of(template, options);
        // A command that only reads the ledger or the file needs no format.
        if (format.isEmpty()
                && !PLACEHOLDER.matcher(path).find()
                && store.stat(path).isEmpty()) {
            throw FileFormat.unknown();
        }
        this.contained = Pattern.compile(
                inFolder
                        ? anyNames(StorePath.child(path, "")) + "([^/]+/?)?"
                        : anyNames(template) + "|" + anyNames(folderOf(template)) + "/|"
                                + anyNames(PrefixedFiles.start(template)) + PrefixedFiles.SUFFIX,
                Pattern.DOTALL);
    }

    private static String anyNames(String template) {
        return Stream.of(PLACEHOLDER.split(template, -1)).map(Pattern::quote).collect(Collectors.joining("[^/]+"));
    }

    static boolean isFolder(TablePath table) {
        return table.name().endsWith("/");
    }

    /** A table's path in its store. */
    static String pathOf(TablePath table) {
        return ADDRESS.matcher(table.name()).replaceFirst("").replaceFirst("(?<=.)/\\z", "");
    }

    /** The folders of the tables that grow, with placeholders for their names. The format is no part of it. */
    String location() {
        return address + folderOf(template) + "/";
    }

    boolean contains(TablePath table) {
        return contained.matcher(ADDRESS.matcher(table.name()).replaceFirst("")).matches();
    }

    /** The format that the target's name and the options give, if they give one. */
    Optional<FileFormat> format() {
        return format;
    }

    /** Whether neither the target's name nor an option asks for another format than this one. */
    boolean allows(FileFormat existing) {
        boolean sameKind = format.filter(
                        own -> own.kind() == existing.kind() && (inFolder || own.gzip() == existing.gzip()))
                .isPresent();
        return (sameKind || (inFolder && !options.has(ExportOptions.FORMAT)))
                && ExportOptions.SEPARATED.stream().noneMatch(options::has);
    }

    /** @param growing whether later loads will add to the tables, which one file does not allow */
    List<TablePath> name(List<SourceName> tables, boolean growing) {
        FileFormat written = format.orElseThrow(FileFormat::unknown);
        if (tables.size() > 1 && !template.contains("{table}")) {
            throw LandfallException.usage(
                    "One file takes one table, but %s are selected. Name one with %s, end the target in / for a folder, or put {table} in it."
                            .formatted(tables.size(), SyncOptions.TABLE));
        }
        boolean folders = growing || options.has(ExportOptions.PARTITION_BY) || options.has(ExportOptions.ROLL_SIZE);
        if (folders && (!FileFormat.hasEnding(template) || options.has(ExportOptions.PREFIXED))) {
            throw LandfallException.usage(
                    "This job writes several files for a table, so it needs a folder. End the target in /, or in a format's ending such as .csv.");
        }
        Map<String, SourceName> taken = new HashMap<>();
        List<String> paths = new ArrayList<>();
        for (SourceName table : tables) {
            String file = fill(table);
            // Many file systems ignore case.
            SourceName other = taken.put(file.toLowerCase(Locale.ROOT), table);
            if (other != null) {
                throw LandfallException.usage(
                        "%s and %s would share the file %s. Rename one with %s, or export them to separate folders."
                                .formatted(other, table, StorePath.name(file), MappingOptions.MAP_TABLE));
            }
            paths.add(
                    folders || replacesFolder(file)
                            ? checkedFolderOf(file) + "/"
                            : options.get(ExportOptions.PREFIXED)
                                    .map(rule -> PrefixedFiles.name(store, file, rule))
                                    .orElse(file));
        }
        SourceFiles.checkApart(options, store, paths, written.ending());
        return paths.stream().map(path -> new TablePath("", address + path)).toList();
    }

    /** The folder that takes the place of a file: {@code orders} for {@code orders.csv.gz}. */
    private static String folderOf(String file) {
        return FileFormat.withoutEnding(file);
    }

    private boolean hasMarker(String folder) {
        return store.stat(StorePath.child(folder, TableFolder.MARKER)).isPresent();
    }

    /** A new folder beside the table's earlier file would leave readers with two tables, or with their rows twice. */
    private String checkedFolderOf(String file) {
        if (store.stat(file).filter(entry -> !entry.folder()).isPresent() && !hasMarker(folderOf(file))) {
            throw LandfallException.usage(
                    "%s is one file, but this job writes several, in the folder %s/. Move that file away, or choose another target."
                            .formatted(address + file, address + folderOf(file)));
        }
        return folderOf(file);
    }

    /** Whether a job that is told to replace its table finds it as a folder, as after appends. */
    private boolean replacesFolder(String file) {
        try {
            return inFolder
                    && options.is(WriteOptions.MODE, WriteOptions.Mode.REPLACE)
                    && hasMarker(folderOf(file))
                    && store.stat(file).isEmpty();
        } catch (LandfallException e) {
            if (e.kind() == LandfallException.Kind.TRANSIENT) {
                throw e;
            }
            // A login may be allowed to write and not to look, and such a one cannot have made a folder's marker.
            return false;
        }
    }

    /** The path depends on the table alone, so that a run of fewer tables writes the same files. */
    private String fill(SourceName source) {
        TablePath table = source.table();
        return PLACEHOLDER.matcher(template).replaceAll(found -> {
            String part = switch (found.group(1)) {
                case "name" -> source.source();
                case "schema" -> table.schema().isEmpty() ? source.source() : table.schema();
                default -> table.inDefaultSchema() || template.contains("{schema}") ? table.name() : table.toString();
            };
            if (part.isEmpty()) {
                throw LandfallException.usage("%s has nothing to stand for %s in the target's path. Give %s."
                        .formatted(
                                source,
                                found.group(),
                                found.group(1).equals("table") ? SyncOptions.TARGET_TABLE : SyncOptions.NAME));
            }
            return Matcher.quoteReplacement(UNFIT.matcher(part)
                    .replaceAll(unfit -> "%%%02X".formatted((int) unfit.group().charAt(0))));
        });
    }
}
