package dev.landfall.formats.record;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** How records are written down. */
public enum Format {
    CSV("csv"),
    TSV("tsv", "tab"),
    JSON("json", "geojson"),
    JSONL("jsonl", "ndjson"),
    XML("xml"),
    XLSX("xlsx", "xlsm"),
    LINES("log"),
    /** Only files can have this format, since it is read from its end. */
    PARQUET("parquet", "parq");

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<String> extensions;

    Format(String... extensions) {
        this.extensions = List.of(extensions);
    }

    public static Optional<Format> ofExtension(String extension) {
        return Stream.of(values())
                .filter(format -> format.extensions.contains(extension.toLowerCase(Locale.ROOT)))
                .findFirst();
    }
}
