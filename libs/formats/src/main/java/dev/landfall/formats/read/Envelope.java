package dev.landfall.formats.read;

import dev.landfall.formats.model.Model;
import dev.landfall.formats.record.BadInput;
import dev.landfall.formats.record.Names;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;

/** What may stand around the records of a JSON or XML document without being records too. */
final class Envelope {

    private static final Pattern DESCRIBING = Pattern.compile(
            "(?i)_?(.*(header|hdr|metadata)|head|meta|kopf|trailer|footer|summary|totals|links?|columns|fields|schema|paging"
                    + "|pagination|pageable|sort|filters|facets|aggregations|warnings|signature|crs|@context)");
    private static final int LISTED = 10;

    private Envelope() {}

    /** Whether a part of this name tells about the records, so that a list in it holds none. */
    static boolean describes(String name) {
        return DESCRIBING.matcher(name).matches();
    }

    /** How many of a model's columns would find a value among these fields. */
    static long columnsFound(List<Model.Field> declared, Collection<String> fields) {
        return declared.stream()
                .filter(column -> fields.stream().anyMatch(field -> reads(column, field)))
                .count();
    }

    static boolean reads(Model.Field column, String field) {
        String path = column.path();
        return path == null ? Names.fold(column.from()).equals(Names.fold(field)) : path.contains(field);
    }

    static BadInput severalLists(List<String> paths) {
        return new BadInput("any of %s could be its records. Choose with --records"
                .formatted(String.join(", ", paths.subList(0, Math.min(LISTED, paths.size())))));
    }
}
