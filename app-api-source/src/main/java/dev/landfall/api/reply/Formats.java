package dev.landfall.api.reply;

import dev.landfall.api.http.Reply;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.formats.option.FormatOptions;
import dev.landfall.formats.record.Format;
import java.nio.charset.Charset;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells what a reply is written in. Servers often mislabel one, so its first characters count too. */
final class Formats {
    private static final Pattern WEB_PAGE =
            Pattern.compile("(?is)(<\\?xml[^>]*>\\s*)?<(!doctype\\s+html|html|head|body)\\b");

    private Formats() {}

    static boolean isWebPage(String start) {
        return WEB_PAGE.matcher(start).lookingAt();
    }

    /** Empty for what is only prose. */
    static Optional<Format> of(Reply reply, String start) {
        String type = reply.mediaType();
        if (start.startsWith("{") || (start.startsWith("[") && !type.contains("csv"))) {
            return Optional.of(type.matches(".*(ndjson|jsonl.*)") ? Format.JSONL : Format.JSON);
        }
        if (start.startsWith("<")) {
            return Optional.of(Format.XML);
        }
        if (type.contains("spreadsheetml")) {
            return Optional.of(Format.XLSX);
        }
        if (type.contains("tab-separated")) {
            return Optional.of(Format.TSV);
        }
        String path = reply.toString().replaceFirst("\\.gz$", "");
        return Format.ofExtension(path.substring(path.lastIndexOf('.') + 1))
                .filter(format -> format != Format.JSON && format != Format.JSONL && format != Format.XML)
                .or(() -> Optional.of(Format.CSV)
                        .filter(csv -> type.contains("csv")
                                || (!type.matches(".*(json|xml|html)")
                                        && start.matches("(?s)[^\\n]*[,;\\t|].*\\n.*"))));
    }

    static @Nullable Charset charset(Reply reply) {
        try {
            return reply.charset().map(Charset::forName).orElse(null);
        } catch (IllegalArgumentException e) {
            throw LandfallException.failed(
                    reply + " names a charset that is unknown. Give " + FormatOptions.ENCODING + ".");
        }
    }
}
