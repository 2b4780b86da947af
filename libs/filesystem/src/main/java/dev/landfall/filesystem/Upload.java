package dev.landfall.filesystem;

/**
 * A file that is being written to a {@link Store}. The caller writes the bytes, and then either publishes the file or
 * stages it for a later {@link Store#publish}. Closing the upload without either removes what was written, and leaves
 * any older file as it was.
 */
public interface Upload extends AutoCloseable {
    /** Adds bytes, which are not buffered. */
    void write(byte[] from, int offset, int length);

    /** Makes the file appear whole, in place of any older one. */
    void publish();

    /**
     * Ends the transfer, and leaves the file unpublished. Closing the upload then keeps it.
     *
     * @return a handle for {@link Store#publish}, which holds no secret
     */
    String stage();

    @Override
    void close();
}
