package dev.landfall.files.source;

import dev.landfall.connector.schema.TablePath;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Which table a file belongs to. */
final class TableName {
    /** orders_*.csv is one table, whatever the star stands for. */
    private static final Pattern OF_ONE_TABLE = Pattern.compile("[^*?]*[-_. ]\\d*[*?]+([-_.][*?\\d]+)*(\\.[^*?]*)?");

    private TableName() {}

    static TablePath of(ListedFile file, Listing listing, FileSettings job) {
        Optional<String> fixed =
                Optional.ofNullable(job.targetTable()).map(TablePath::name).filter(name -> !name.contains("{"));
        Stream<String> patterns = Stream.concat(
                        Stream.ofNullable(job.zipEntry()).filter(entry -> !entry.startsWith("*")),
                        Stream.of(listing.namePattern()).filter(OF_ONE_TABLE.asMatchPredicate()))
                .map(pattern -> pattern.replaceAll("[*?]+", "0"));
        Stream<String> names = Stream.concat(Stream.of(file.name()), listing.foldersAbove(file).stream());
        String table = fixed.or(() -> Stream.concat(patterns, names)
                        .map(name -> FileName.of(name).stem())
                        .filter(stem -> !stem.isEmpty())
                        .findFirst())
                .orElse("files");
        return new TablePath(
                "", table.replaceAll("[^\\p{L}\\p{M}\\p{N}_]+", "_").toLowerCase(Locale.ROOT));
    }
}
