package dev.landfall.formats.record;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.convert.ColumnFormats;
import dev.landfall.formats.model.Model;
import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the user has said about how records are read. Whatever is null is found out from the input.
 *
 * @param records a path to the records in JSON or XML
 * @param pattern a regular expression whose groups are a line's fields
 * @param nullTexts what stands for NULL where it is not quoted
 * @param decimalMark a point or a comma
 */
public record ReadSettings(
        @Nullable Format format,
        @Nullable Charset encoding,
        @Nullable String separator,
        Quoting quoting,
        Rows rows,
        @Nullable TotalRows totals,
        @Nullable String sheet,
        @Nullable String records,
        @Nullable String pattern,
        List<String> nullTexts,
        @Nullable Character decimalMark,
        @Nullable DateOrder dateOrder,
        ColumnFormats formats,
        int maxColumns,
        @Nullable Model model) {

    /** Which comes first in a date such as 03/04/2026. */
    public enum DateOrder {
        DMY,
        MDY
    }

    /** What becomes of a sheet's totals and subtotals, which otherwise stop it. */
    public enum TotalRows {
        SKIP,
        KEEP
    }

    /**
     * How CSV's fields are quoted.
     *
     * @param quote NUL for none
     * @param told whether the user has named the quote, so that none is taken for a stray one
     */
    public record Quoting(
            char quote, boolean told, @Nullable Character escape) {}

    /**
     * Where the table is in a sheet.
     *
     * @param header the header's line; 0 if there is none
     * @param firstData the first line of data
     * @param footer how many rows at the end are no data
     * @param columns the fields' names, in place of a header's; or empty
     */
    public record Rows(
            @Nullable Integer header,
            @Nullable Integer firstData,
            @Nullable Integer footer,
            List<String> columns) {

        /** How many lines are known to come before the table. */
        public int linesAbove() {
            if (header != null && header > 0) {
                return header - 1;
            }
            return firstData != null && (header != null || !columns.isEmpty()) ? firstData - 1 : 0;
        }
    }

    public char quote() {
        return quoting.quote();
    }

    public ReadSettings withRecords(String path) {
        return with(path, totals);
    }

    /** The same settings, with no search for totals. */
    public ReadSettings keepingTotals() {
        return with(records, TotalRows.KEEP);
    }

    private ReadSettings with(@Nullable String path, @Nullable TotalRows totalRows) {
        return new ReadSettings(
                format,
                encoding,
                separator,
                quoting,
                rows,
                totalRows,
                sheet,
                path,
                pattern,
                nullTexts,
                decimalMark,
                dateOrder,
                formats,
                maxColumns,
                model);
    }

    public Charset charset(Input input) {
        return requireNonNullElse(encoding, requireNonNullElse(input.charset(), UTF_8));
    }

    /** The model's columns, or none. */
    public List<Model.Field> declared() {
        return model == null ? List.of() : model.columns();
    }
}
