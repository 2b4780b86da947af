package dev.landfall.filesystem;

import dev.landfall.connector.error.LandfallException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A file system: the local disks, an SFTP or FTP server, or an S3 bucket. {@link Stores#open} picks one by its URL. The
 * file source lists and reads through it, and the file target writes through an {@link Upload}.
 *
 * <p>Paths are absolute, separated by {@code /}, and taken literally. Every failure, including those of a store's
 * streams, is a {@link LandfallException}. A lost connection is a transient failure, after which the store connects
 * anew when it is next used. Implementations are thread-safe.
 */
public interface Store extends AutoCloseable {
    /** Returns a text that distinguishes this store from any other. It has no login, secret or path. */
    String identity();

    /** Returns the path that the URL named, with any wildcards. Only the root ends in {@code /}. */
    String path();

    /** Returns the file or folder at a path, following links. */
    Optional<Entry> stat(String path);

    /**
     * Returns a folder's direct children, in no order, following links. The list is empty if there is no such folder.
     */
    List<Entry> list(String folder);

    /**
     * Opens a file's bytes from an offset on. A transfer that is cut fails; it never looks like the end of the file.
     */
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
     * @param handles the uploads that the caller knows of, because a login may be allowed to write but not to list
     */
    void discardUploads(String path, List<String> handles);

    /** Gives a file another path, in place of any file there, and makes the folders above it. It appears there whole. */
    void move(String from, String to);

    /** Removes a file, if it is there. */
    void delete(String path);

    /** Removes a folder, if it is there and empty. */
    void deleteIfEmpty(String folder);

    /** Returns the file itself, if it is on this machine. */
    default Optional<Path> local(String path) {
        return Optional.empty();
    }

    @Override
    void close();
}
