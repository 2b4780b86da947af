package dev.landfall.files.source;

import dev.landfall.filesystem.StorePath;
import java.util.Optional;
import java.util.regex.Pattern;

/** Recognises a Parquet data set: a folder whose files, with those of its partitions, together are one table. */
final class DataSet {
    private static final String UUID = "\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}.*";
    private static final String LANDFALL = "part-\\d{10,}-\\p{Alnum}*-\\d{5,}-\\d{5,}(-f\\p{XDigit}{24})?";
    private static final String HIVE = "\\d{6}_\\d+_copy_\\d+";
    private static final String TRINO = "\\d{8}_\\d{6}_\\d{5}_\\w{5}_" + UUID;
    private static final Pattern OF_ANY_FORMAT = Pattern.compile(String.join("|", LANDFALL, HIVE, TRINO));

    /** The names that DuckDB, Dask, Arrow, Iceberg and Spark make up. */
    private static final Pattern OF_PARQUET = Pattern.compile(
            "(data_|part[-.])\\d{1,5}|\\p{XDigit}{32}(-\\d+)?|(data_|\\d{5}-\\d+-|part-\\d{5}-)?" + UUID);

    private static final Pattern NUMBERED = Pattern.compile("part-([mr]-)?\\d{5}(-.*)?|\\d{6}_\\d+");
    private static final Pattern CODEC = Pattern.compile("(?i)\\.(snappy|gz|gzip|zstd|lz4|lz4raw|lz4hadoop)$");

    private DataSet() {}

    /**
     * What a name says of its file, which is nothing if a program has made it up. A codec, as in orders.snappy.parquet, is
     * left out too.
     *
     * @param bare the name without its extension
     */
    static String meaningOf(String bare, boolean parquet) {
        String name = parquet ? CODEC.matcher(bare).replaceFirst("") : bare;
        return OF_ANY_FORMAT.matcher(name).matches()
                        || (parquet && OF_PARQUET.matcher(name).matches())
                ? ""
                : name;
    }

    /**
     * The folder of the data set that a Parquet file is a part of, without the values of its partitions. A file is a part
     * if a program has named it, or if it lies in a partition other than a day's.
     */
    static Optional<String> of(String path) {
        String folder = path.substring(0, path.lastIndexOf('/') + 1);
        String name = meaningOf(FileName.bare(StorePath.name(path)), true);
        boolean part = name.isEmpty()
                || NUMBERED.matcher(name).matches()
                || folder.replace("=" + FileName.of(path).spelledDate() + "/", "/")
                        .contains("=");
        return part ? Optional.of(folder.replaceAll("=[^/]*/", "=/")) : Optional.empty();
    }
}
