package dev.landfall.filesystem;

import dev.landfall.connector.error.LandfallException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A place where files live. It is thread-safe. Paths are absolute, separated by {@code /}, and taken literally.
 *
 * <p>Every failure, of its streams too, is a {@link LandfallException}, and a transient one for a lost connection. The
 * store can be used again after that: it connects anew.
 */
public interface Store extends AutoCloseable {
    /** Tells this place from another. It has no login, secret or path. */
    String identity();

    /** The path that the URL named, wildcards and all. Only the root ends in {@code /}. */
    String path();

    /** The file or folder at a path, following links. */
    Optional<Entry> stat(String path);

    /** A folder's direct children, in no order, following links. None if there is no such folder. */
    List<Entry> list(String folder);

    /** A file's bytes from an offset on. A transfer that is cut fails; it never looks like the end of the file. */
    InputStream open(String path, long offset);

    /** Starts a file, makes the folders above it, and clears what killed uploads of it have left. */
    Upload create(String path);

    /**
     * Starts a file with no temporary name, and makes the folders above it. It may be seen before it is whole, so this is
     * for folders that readers ignore.
     */
    Upload createInPlace(String path);

    /** Publishes an upload that any process has {@link Upload#stage staged}. Fails if the upload is no longer there. */
    void publish(String path, String handle);

    /**
     * Removes a file's unpublished uploads, as far as the login may.
     *
     * @param handles those that are known, since a login may be allowed to write and not to list
     */
    void discardUploads(String path, List<String> handles);

    /** Gives a file another path, in place of any file there, and makes the folders above it. It appears there whole. */
    void move(String from, String to);

    /** Removes a file, if it is there. */
    void delete(String path);

    /** Removes a folder, if it is there and empty. */
    void deleteIfEmpty(String folder);

    /** The file itself, where it is on this machine. */
    default Optional<Path> local(String path) {
        return Optional.empty();
    }

    @Override
    void close();
}
