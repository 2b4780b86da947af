package dev.landfall.jdbc.generic;

import dev.landfall.connector.error.LandfallException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a database is.
 *
 * @param identity holds no login, and no setting but those that choose a database
 */
public record Location(String name, String identity) {
    private static final Pattern DATABASE_PARAMETER = Pattern.compile(
            "(?i)[?&;:,/](database(?:Name)?|db|catalog|instance(?:Name)?|server(?:Name)?|port(?:Number)?|project(?:Id)?)=([^&;,]*)");

    static Location ofServer(String url, @Nullable String catalog) {
        String address = url.replaceFirst("(?i)^(jdbc:oracle:\\w+:)[^/@]+@", "$1@")
                .replaceFirst("://[^/;?]+@", "://")
                .replaceFirst("(?s)([?;]|[:,/]\\w+=).*", "");
        Set<String> choices = new TreeSet<>();
        DATABASE_PARAMETER
                .matcher(url)
                .results()
                .forEach(found -> choices.add(found.group(1).toLowerCase(Locale.ROOT) + "=" + found.group(2)));
        String last = address.replaceFirst("\\W+$", "").replaceFirst("(?s).*[/:@=\\\\]", "");
        String name = last.matches("\\d*") ? url.split(":", 3)[1] : last;
        if (catalog != null && !catalog.isBlank()) {
            choices.add(catalog);
            name = catalog;
        }
        return new Location(name, address + (choices.isEmpty() ? "" : " " + String.join(" ", choices)));
    }

    /** The same for every path that leads to the file. */
    static Location ofFile(String product, Path file) {
        try {
            Path real = file.toRealPath();
            return new Location(
                    real.getFileName().toString().replaceFirst("(?<=.)(\\.mv)?\\.\\w+$", ""), product + ":" + real);
        } catch (IOException e) {
            throw LandfallException.usage("The database's file " + file + " cannot be read.");
        }
    }
}
