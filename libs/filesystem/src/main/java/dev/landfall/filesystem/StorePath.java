package dev.landfall.filesystem;

import java.nio.charset.StandardCharsets;
import java.util.UUID;

/** The paths of a {@link Store}. */
public final class StorePath {
    private static final String PART = ".landfall-part";

    private StorePath() {}

    public static String name(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    public static String parent(String path) {
        return path.substring(0, Math.max(1, path.lastIndexOf('/')));
    }

    public static String child(String folder, String name) {
        return folder.endsWith("/") ? folder + name : folder + "/" + name;
    }

    /** A hidden name beside a file, for one upload of it alone. Its length does not depend on the file's name. */
    static String part(String path) {
        return child(parent(path), partPrefix(path) + UUID.randomUUID() + PART);
    }

    /** Likewise, for servers that refuse hidden names or do not list them. */
    static String visiblePart(String path) {
        return child(parent(path), "_" + name(part(path)));
    }

    /** Where the older file waits while an upload takes its name. */
    static String aside(String part) {
        return part + ".old" + PART;
    }

    static boolean isPart(String name) {
        return name.endsWith(PART);
    }

    /** Whether a name beside a file is that of an upload of it. */
    static boolean isPart(String name, String path) {
        return isPart(name) && name.contains(partPrefix(path));
    }

    /** Whether a name in a server's listing is that of something within the folder. */
    static boolean isChildName(String name) {
        return !name.isEmpty() && !name.equals(".") && !name.equals("..") && !name.contains("/");
    }

    private static String partPrefix(String path) {
        return "." + UUID.nameUUIDFromBytes(name(path).getBytes(StandardCharsets.UTF_8)) + ".";
    }
}
