package dev.landfall.cli.security;

import dev.landfall.testkit.Certificates;
import dev.landfall.testkit.ServerTls;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A PostgreSQL and a MariaDB that keep change logs and offer TLS. */
final class Servers {
    static final Certificates AUTHORITY = Certificates.make(folder(), "authority");

    private static final ServerTls TLS = new ServerTls(AUTHORITY.issue("server"), AUTHORITY.certificate());
    private static final TestServer POSTGRES = TestServer.newPostgres(
            TLS, "--wal_level=logical", "--max_replication_slots=50", "--max_slot_wal_keep_size=1GB");
    private static final TestServer MARIADB = TestServer.newMariadb(TLS, "--log-bin=binlog", "--binlog-format=ROW");

    private Servers() {}

    static TestServer of(String scheme) {
        return isPostgres(scheme) ? POSTGRES : MARIADB;
    }

    static boolean isPostgres(String scheme) {
        return scheme.equals("postgresql");
    }

    private static Path folder() {
        try {
            return Files.createTempDirectory(
                    Files.createDirectories(Path.of("target").toAbsolutePath()), "certificates");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
