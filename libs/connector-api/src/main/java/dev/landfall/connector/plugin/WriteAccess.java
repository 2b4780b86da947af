package dev.landfall.connector.plugin;

import static java.nio.file.attribute.PosixFilePermission.GROUP_WRITE;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_WRITE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.UserPrincipal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Checks that nobody but this user and root can change a plugin's code. */
final class WriteAccess {
    private WriteAccess() {}

    /** Says who else could change the plugins folder, this plugin or one of its jars, and how to end that. */
    static Optional<String> firstRisk(Path plugin, List<Path> jars) throws IOException {
        List<Path> paths = new ArrayList<>(List.of(requireNonNull(plugin.getParent()), plugin));
        paths.addAll(jars);
        UserPrincipal user = currentUser();
        for (Path path : paths) {
            PosixFileAttributes file = Files.readAttributes(path, PosixFileAttributes.class);
            String owner = file.owner().getName();
            if (!file.owner().equals(user) && !owner.equals("root")) {
                return Optional.of("%s belongs to %s. If you trust it, run: chown -R %s %s"
                        .formatted(path, owner, user.getName(), path));
            }
            // Many systems give each user a group of the same name, and let that group write every new file.
            if (file.permissions().contains(OTHERS_WRITE)
                    || (file.permissions().contains(GROUP_WRITE)
                            && !file.group().getName().equals(owner))) {
                return Optional.of(
                        "other users can change %s. If you trust it, run: chmod -R go-w %s".formatted(path, path));
            }
        }
        return Optional.empty();
    }

    /** A container's user often has no name, so the owner of a new file is the surest way to tell who this is. */
    private static UserPrincipal currentUser() throws IOException {
        Path probe = Files.createTempFile("landfall", null);
        try {
            return Files.getOwner(probe);
        } finally {
            Files.delete(probe);
        }
    }
}
