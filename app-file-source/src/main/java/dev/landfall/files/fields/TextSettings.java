package dev.landfall.files.fields;

import dev.landfall.connector.option.Options;
import dev.landfall.formats.option.FormatOptions;
import java.nio.charset.Charset;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How the files of {@code text://} are read.
 *
 * @param firstLine the first line of data, from 1
 * @param nullTexts the fields that stand for NULL
 */
record TextSettings(
        FieldOptions.@Nullable Compression compression,
        Charset charset,
        String separator,
        char quote,
        boolean trims,
        int firstLine,
        Set<String> nullTexts) {

    static TextSettings of(Options options) {
        Set<String> nullTexts = new HashSet<>(options.all(FormatOptions.NULL_TEXT));
        if (options.isOn(FieldOptions.EMPTY_IS_NULL)) {
            nullTexts.add("");
        }
        return new TextSettings(
                options.get(FieldOptions.COMPRESSION).orElse(null),
                options.value(FormatOptions.ENCODING),
                options.value(FieldOptions.SEPARATOR),
                options.value(FormatOptions.QUOTE),
                options.isOn(FieldOptions.TRIM_FIELDS),
                options.value(FieldOptions.DATA_ROW),
                nullTexts);
    }
}
