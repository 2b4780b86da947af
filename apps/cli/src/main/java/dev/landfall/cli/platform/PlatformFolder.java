package dev.landfall.cli.platform;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.landfall.connector.connection.Home;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** The platform's files, in a folder of Landfall's home that only its owner can enter. */
record PlatformFolder(Path home, Path path) {
    private static final SecureRandom RANDOM = new SecureRandom();

    static boolean existsIn(Path home) {
        return Files.isDirectory(home.resolve("platform"));
    }

    static PlatformFolder in(Path home) throws IOException {
        for (String name : List.of("bin", "config", "jars/lib", "logs", "passwords", "processes")) {
            Files.createDirectories(
                    home.resolve("platform").resolve(name),
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        }
        Path real = home.toRealPath();
        return new PlatformFolder(real, real.resolve("platform"));
    }

    /** Waits for any other {@code up} or {@code down}, and keeps them out until the result is closed. */
    FileChannel lock() throws IOException {
        FileChannel file = FileChannel.open(path.resolve("lock"), CREATE, WRITE);
        file.lock();
        return file;
    }

    Path program(Part part) {
        return path.resolve("bin").resolve(part.id());
    }

    Path config(String name) {
        return path.resolve("config").resolve(name);
    }

    Path jar(String name) {
        return path.resolve("jars").resolve(name);
    }

    Path log(String name) {
        return path.resolve("logs").resolve(name + ".log");
    }

    Path processes() {
        return path.resolve("processes");
    }

    Path passwordFile(String user) {
        return path.resolve("passwords").resolve(user);
    }

    /** The password, which is generated if its file is missing. */
    String password(String user) throws IOException {
        Path file = passwordFile(user);
        if (!Files.exists(file)) {
            byte[] secret = new byte[24];
            RANDOM.nextBytes(secret);
            Home.write(file, HexFormat.of().formatHex(secret));
        }
        return Files.readString(file).strip();
    }

    /** What the platform's processes add to the environment of the command that starts them. */
    Map<String, String> environment() {
        return Map.of("LANDFALL_HOME", home.toString(), "LANDFALL_JAVA", java());
    }

    static String java() {
        return Path.of(System.getProperty("java.home"), "bin", "java").toString();
    }
}
