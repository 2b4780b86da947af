package dev.landfall.embedded;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.springframework.util.FileSystemUtils;

/** Makes owner-only folders that appear whole or not at all, whenever the process is killed. */
final class Folders {
    interface Filler {
        void fill(Path draft) throws IOException;
    }

    private Folders() {}

    /** The caller must keep other Landfall processes out meanwhile. */
    static void createIfMissing(Path folder, Filler filler) throws IOException {
        Path parent = folder.resolve("..").normalize();
        String prefix = folder.getFileName() + ".draft-";
        try (DirectoryStream<Path> leftovers = Files.newDirectoryStream(parent, prefix + "*")) {
            leftovers.forEach(Folders::discard);
        }
        if (!Files.exists(folder)) {
            // Each draft has a new name, because a killed process's child may still be writing to the last one.
            Path draft = Files.createTempDirectory(parent, prefix);
            filler.fill(draft);
            Files.move(draft, folder, StandardCopyOption.ATOMIC_MOVE);
        }
    }

    private static void discard(Path draft) {
        try {
            FileSystemUtils.deleteRecursively(draft);
        } catch (IOException stillBeingWritten) {
            // The next call tries again.
        }
    }
}
