package dev.landfall.filesystem;

import java.io.IOException;

/** Puts a finished upload in its file's place on a server whose rename may refuse to overwrite. */
final class Renames {
    /**
     * The server's operations on files. Each returns whether it succeeded or, for {@code hasFile}, whether the file
     * exists.
     */
    interface Server {
        boolean rename(String from, String to) throws IOException;

        boolean delete(String path) throws IOException;

        boolean hasFile(String path) throws IOException;
    }

    private Renames() {}

    /** Where it must step aside, the old file is missing for a moment, but no reader ever sees a part of either. */
    static void replace(Server server, String part, String path, String place) throws IOException {
        if (part.equals(path) || server.rename(part, path)) {
            return;
        }
        if (!server.hasFile(part)) {
            throw Failures.overtaken(place);
        }
        String aside = StorePath.aside(part);
        if (server.hasFile(path) && server.rename(path, aside)) {
            if (server.rename(part, path)) {
                server.delete(aside);
                return;
            }
            server.rename(aside, path);
        }
        throw Failures.failed(
                "write",
                place,
                "the server refuses to give the finished file its name. Let this login rename files",
                null);
    }
}
