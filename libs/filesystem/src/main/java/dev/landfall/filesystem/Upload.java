package dev.landfall.filesystem;

/** A file on its way into a store. Closing it unpublished leaves nothing, and any older file as it was. */
public interface Upload extends AutoCloseable {
    /** Adds bytes, which are not buffered. */
    void write(byte[] from, int offset, int length);

    /** Makes the file appear whole, in place of any older one. */
    void publish();

    @Override
    void close();
}
