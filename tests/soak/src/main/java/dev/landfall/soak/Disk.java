package dev.landfall.soak;

import dev.landfall.testkit.Programs;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A folder that is a small file system of its own, if {@code scripts/soak} got a mount namespace for the campaign. */
final class Disk implements AutoCloseable {
    static final boolean CAN_FILL = Boolean.getBoolean("soak.namespace");

    private final Path folder;

    Disk(Path folder, int megabytes) throws IOException {
        this.folder = Files.createDirectories(folder);
        if (CAN_FILL) {
            run("mount", "-t", "tmpfs", "-o", "size=" + megabytes + "m", "soak", folder.toString());
        }
    }

    Path folder() {
        return folder;
    }

    /** Takes whatever room there is, to the last byte. */
    void fill() throws IOException {
        if (!CAN_FILL) {
            throw new IllegalStateException(folder + " is not a file system of its own.");
        }
        byte[] zeros = new byte[1 << 20];
        try (OutputStream ballast =
                new FileOutputStream(folder.resolve("ballast").toFile(), true)) {
            while (true) {
                ballast.write(zeros);
            }
        } catch (IOException e) {
            if (e instanceof FileNotFoundException) {
                throw e;
            }
        }
    }

    void free() throws IOException {
        Files.delete(folder.resolve("ballast"));
    }

    @Override
    public void close() {
        if (CAN_FILL) {
            run("umount", "--lazy", folder.toString());
        }
    }

    private static void run(String program, String... arguments) {
        Programs.run(program, new byte[0], List.of(arguments));
    }
}
