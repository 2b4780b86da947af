package dev.landfall.cli.platform;

import dev.landfall.cli.support.LandfallProcess;
import dev.landfall.cli.support.Outcome;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The tarball as an administrator installs it: read-only, behind a link, for a user who is not root. Its paths have spaces. */
final class Unpacked {
    static final String VERSION = System.getProperty("landfall.version");

    private static final boolean ROOT = System.getProperty("user.name").equals("root");
    private static final String NOBODY = "65534";

    private final Path root;
    private final Path link;
    private final Path userHome;

    Unpacked(Path folder) throws Exception {
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx--x--x"));
        Path programs = Files.createDirectory(folder.resolve("our programs"));
        String name = "landfall-" + VERSION;
        Path tarball = Path.of(System.getProperty("landfall.root"), "target", name + ".tar.gz");
        execute("tar", "-xzf", tarball.toString(), "-C", programs.toString());
        execute("chmod", "-R", "a-w", programs.toString());
        root = programs.resolve(name);
        link = Files.createSymbolicLink(folder.resolve("landfall"), folder.relativize(root.resolve("bin/landfall")));
        userHome = Files.createDirectory(folder.resolve("a user"));
        give(userHome);
    }

    Path root() {
        return root;
    }

    Path userHome() {
        return userHome;
    }

    /** Makes the user the owner of what the test has made. */
    void give(Path path) throws Exception {
        if (ROOT) {
            execute("chown", "-R", NOBODY, path.toString());
        }
    }

    Outcome run(Map<String, String> environment, String... arguments) throws Exception {
        List<String> command = new ArrayList<>();
        if (ROOT) {
            command.addAll(List.of("setpriv", "--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups"));
        }
        command.add(link.toString());
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command).directory(userHome.toFile());
        builder.environment().keySet().removeAll(List.of("LANDFALL_HOME", "LANDFALL_CACHE", "XDG_CACHE_HOME"));
        builder.environment().put("HOME", userHome.toString());
        builder.environment().putAll(environment);
        try (LandfallProcess process = new LandfallProcess(builder)) {
            return process.await(Duration.ofMinutes(15));
        }
    }

    private static void execute(String... command) throws Exception {
        try (LandfallProcess process = new LandfallProcess(new ProcessBuilder(command))) {
            process.await().exits(0);
        }
    }
}
