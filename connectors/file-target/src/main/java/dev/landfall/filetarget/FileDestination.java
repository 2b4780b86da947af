package dev.landfall.filetarget;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.connection.Home;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Digest;
import dev.landfall.connector.option.ExportOptions;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.NameRule;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.engine.export.Destination;
import dev.landfall.filesystem.Entry;
import dev.landfall.filesystem.Store;
import dev.landfall.filesystem.StorePath;
import dev.landfall.filesystem.Stores;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/** Names each table's file after the target's path. */
final class FileDestination implements Destination {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{(name|schema|table)}");

    /** What would lead out of the folder, hide the file or not be a name everywhere. */
    private static final Pattern UNFIT = Pattern.compile("^\\.|[/\\\\:*?\"<>|%\\p{Cntrl}]");

    private final Store store;
    private final Options options;
    private final String origin;
    private final String template;
    private final FileFormat format;

    FileDestination(Endpoint endpoint, Store store, Options options) {
        this.store = store;
        this.options = options;
        this.origin = endpoint.scheme().equals(Endpoint.FILE)
                ? ""
                : endpoint.url().replaceFirst("(?s)(\\w+://)(?:[^/?]*@)?([^/?]*).*", "$1$2");
        String path = store.path();
        boolean folder = Stores.endsInSlash(endpoint)
                || (FileFormat.byName(path).isEmpty()
                        && !options.has(ExportOptions.PREFIXED)
                        && store.stat(path).filter(Entry::folder).isPresent());
        if (!folder && PLACEHOLDER.matcher(StorePath.name(path)).replaceAll("").matches("(?s).*[*?{}].*")) {
            throw LandfallException.usage(
                    "A target's name has no wildcards. It may have {name}, {schema} and {table}, as in out/{table}.csv.");
        }
        this.template = folder
                ? StorePath.child(
                        path,
                        "{table}."
                                + options.get(ExportOptions.FORMAT)
                                        .orElse(ExportOptions.Format.CSV)
                                        .name()
                                        .toLowerCase(Locale.ROOT))
                : path;
        this.format = FileFormat.of(template, options);
    }

    @Override
    public List<Destination.File> files(List<SourceName> tables, String server) {
        if (tables.size() > 1 && !template.contains("{table}")) {
            throw LandfallException.usage(
                    "One file takes one table, but %s are selected. Name one with %s, end the target in / for a folder, or put {table} in it."
                            .formatted(tables.size(), SyncOptions.TABLE));
        }
        boolean told = options.has(WriteOptions.MODE);
        Map<String, SourceName> taken = new HashMap<>();
        List<Destination.File> files = new ArrayList<>();
        for (SourceName table : tables) {
            String path = path(table);
            // Many file systems ignore case.
            SourceName other = taken.put(path.toLowerCase(Locale.ROOT), table);
            if (other != null) {
                throw LandfallException.usage(
                        "%s and %s would share the file %s. Rename one with %s, or export them to separate folders."
                                .formatted(other, table, StorePath.name(path), MappingOptions.MAP_TABLE));
            }
            ExportedFile file = new ExportedFile(
                    store, path, origin + path, format, Digest.of(server + "\n" + table.table()), told);
            files.add(options.get(ExportOptions.PREFIXED)
                    .<Destination.File>map(rule -> PrefixedFile.of(file, rule))
                    .orElse(file));
        }
        return files;
    }

    @Override
    public Map<SourceName, String> others(List<SourceName> tables, String job) {
        if (!template.contains("{table}")) {
            return Map.of();
        }
        Path list = Home.path()
                .resolve("exports")
                .resolve(Digest.of(store.identity() + template + "\n" + job).substring(0, 32) + ".tables");
        Set<String> written = tables.stream().map(this::path).collect(Collectors.toSet());
        Map<SourceName, String> others = new LinkedHashMap<>();
        try {
            SourceName[] earlier = Files.exists(list)
                    ? JsonMapper.shared().readValue(Files.readString(list), SourceName[].class)
                    : new SourceName[0];
            for (SourceName table : earlier) {
                String path = path(table);
                if (!written.contains(path) && mayExist(path)) {
                    others.put(table, origin + path);
                }
            }
            Home.write(
                    list,
                    JsonMapper.shared()
                            .writeValueAsString(Stream.concat(tables.stream(), others.keySet().stream())
                                    .toList()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return others;
    }

    private boolean mayExist(String path) {
        try {
            return store.stat(path).isPresent();
        } catch (LandfallException e) {
            // A login may be allowed to write and not to look, which must not fail its export.
            return true;
        }
    }

    /** It depends on the table alone, so that a run of fewer tables writes the same files. */
    private String path(SourceName source) {
        TablePath table = source.table();
        String name = NameRule.rename(options.all(MappingOptions.MAP_TABLE), table.name());
        return PLACEHOLDER
                .matcher(template)
                .replaceAll(found -> Matcher.quoteReplacement(escaped(
                        switch (found.group(1)) {
                            case "name" -> source.source();
                            case "schema" -> table.schema().isEmpty() ? source.source() : table.schema();
                            default ->
                                table.inDefaultSchema() || template.contains("{schema}")
                                        ? name
                                        : table.schema() + "." + name;
                        })));
    }

    private static String escaped(String name) {
        return UNFIT.matcher(name)
                .replaceAll(found -> "%%%02X".formatted((int) found.group().charAt(0)));
    }

    @Override
    public void close() {
        store.close();
    }
}
