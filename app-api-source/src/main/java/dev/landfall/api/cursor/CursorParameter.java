package dev.landfall.api.cursor;

import dev.landfall.api.http.Request;
import dev.landfall.api.option.ApiOptions;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Digest;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.WriteOptions;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The incremental parameter: which field of the records feeds it, and how the API is told. */
public final class CursorParameter {
    private static final String PLACEHOLDER = "{cursor}";

    private final String field;
    private final String parameter;
    private final String template;
    private final Options options;

    private CursorParameter(String field, String typed, Options options) {
        String[] parts = typed.split("=", 2);
        this.field = field;
        this.parameter = parts[0];
        this.template = parts.length > 1 ? parts[1] : PLACEHOLDER;
        this.options = options;
        if (!template.contains(PLACEHOLDER)) {
            throw LandfallException.usage("%s takes a name, or a name and a text such as '$filter=Modified ge %s'."
                    .formatted(ApiOptions.CURSOR_PARAM, PLACEHOLDER));
        }
    }

    /** Empty for a job that pulls everything each time. */
    public static Optional<CursorParameter> of(Options options) {
        for (Option<?> option : List.of(
                ApiOptions.CURSOR_PARAM,
                ApiOptions.CURSOR_START,
                ApiOptions.CURSOR_FORMAT,
                CursorOptions.START_FROM,
                CursorOptions.LOOK_BACK)) {
            options.checkNeeds(option, CursorOptions.CURSOR);
        }
        if (!options.has(CursorOptions.CURSOR)) {
            return Optional.empty();
        }
        if (!options.has(ApiOptions.CURSOR_PARAM)) {
            throw LandfallException.usage(
                    "An API's %s needs %s, the parameter that asks for newer records, such as updated_since."
                            .formatted(CursorOptions.CURSOR, ApiOptions.CURSOR_PARAM));
        }
        if (!options.has(SyncOptions.KEY)
                || options.get(WriteOptions.MODE).equals(Optional.of(WriteOptions.Mode.APPEND))) {
            throw LandfallException.usage(
                    "An API's %s needs %s, and cannot append: the records at its boundary are read again, and must replace themselves."
                            .formatted(CursorOptions.CURSOR, SyncOptions.KEY));
        }
        return Optional.of(new CursorParameter(
                options.get(CursorOptions.CURSOR).orElseThrow(),
                options.get(ApiOptions.CURSOR_PARAM).orElseThrow(),
                options));
    }

    public String field() {
        return field;
    }

    /** Asks from a little behind the mark, since records may yet come that tie with it, and the API may leave ties out. */
    public Request narrow(Request request, Watermark mark) {
        return Optional.ofNullable(mark.safe())
                .flatMap(CursorValue::parse)
                .map(value -> value.before(options.get(CursorOptions.LOOK_BACK).orElse(Duration.ZERO))
                        .text())
                .or(() -> options.get(CursorOptions.START_FROM))
                .or(() -> options.get(ApiOptions.CURSOR_START))
                .map(text -> set(request, text))
                .orElse(request);
    }

    private Request set(Request request, String text) {
        String sent = options.get(ApiOptions.CURSOR_FORMAT)
                .flatMap(format -> CursorValue.parse(text).map(value -> value.format(format)))
                .orElse(text);
        String filled = template.replace(PLACEHOLDER, sent);
        return request.with(parameter, filled, filled.matches("-?(0|[1-9]\\d*)(\\.\\d+)?"));
    }

    /** A mark means something only under the same field and parameter. */
    @Override
    public String toString() {
        return field + " as " + parameter + "=" + Digest.of(template).substring(0, 8);
    }
}
