package dev.landfall.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A server run from this machine's binaries, with its files in a temporary directory. */
final class LocalHost implements ServerHost {
    private final Product product;
    private final Path directory;
    private final Path data;
    private final Path log;
    private final List<String> command = new ArrayList<>();
    private @Nullable Process server;

    LocalHost(
            Product product,
            int port,
            String password,
            @Nullable ServerTls tls,
            List<String> serverArgs,
            @Nullable Path dataFolder) {
        this.product = product;
        try {
            directory = Files.createTempDirectory("landfall-" + product.scheme);
            data = dataFolder == null ? directory.resolve("data") : Files.createDirectories(dataFolder);
            log = directory.resolve("log");
            handOver(directory);
            if (dataFolder != null) {
                handOver(dataFolder);
            }
            if (tls != null) {
                for (var file : tls.files().entrySet()) {
                    handOver(Files.copy(file.getValue(), directory.resolve(file.getKey())));
                }
            }
            command.addAll(
                    switch (product) {
                        case POSTGRES, POSTGRES_18 -> setUpPostgres(port, password);
                        case MARIADB -> setUpMariadb(port, password);
                        case MYSQL -> setUpMysql(port, password);
                    });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        command.addAll(serverArgs);
        if (tls != null) {
            command.addAll(tls.serverArgs(product, directory.toString()));
        }
    }

    private static void handOver(Path file) throws IOException {
        if (Programs.ROOT) {
            Files.setOwner(
                    file, file.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
        }
    }

    private List<String> setUpPostgres(int port, String password) throws IOException {
        Path passwordFile = Files.writeString(directory.resolve("password"), password);
        run(List.of(
                postgresProgram("initdb"),
                "--pgdata=" + data,
                "--username=" + product.adminUser(),
                "--pwfile=" + passwordFile,
                // Tests log in thousands of times, and SCRAM is slow by design.
                "--auth=md5",
                "--encoding=UTF8",
                "--locale=C",
                "--no-sync"));
        return List.of(
                postgresProgram("postgres"),
                "-D",
                data.toString(),
                "--port=" + port,
                "--listen_addresses=" + TestServer.HOST,
                "--unix_socket_directories=");
    }

    private String postgresProgram(String name) {
        return product == Product.POSTGRES_18
                ? Programs.ofServer("postgresql-18", "bin/" + name).toString()
                : Programs.require(name);
    }

    private List<String> setUpMysql(int port, String password) throws IOException {
        run(List.of("cp", "-R", Programs.ofServer("mysql-8.4", "data").toString(), data.toString()));
        // A server that lacks this file makes up a server_uuid of its own.
        Files.delete(data.resolve("auto.cnf"));
        Path accounts = Files.writeString(directory.resolve("accounts.sql"), """
                SET sql_log_bin = 0;
                CREATE USER IF NOT EXISTS root@'%%' IDENTIFIED BY '%s';
                GRANT ALL ON *.* TO root@'%%' WITH GRANT OPTION;
                """.formatted(password));
        return List.of(
                Programs.ofServer("mysql-8.4", "bin/mysqld").toString(),
                "--datadir=" + data,
                "--tmpdir=" + directory,
                "--port=" + port,
                "--bind-address=" + TestServer.HOST,
                "--socket=" + directory.resolve("socket"),
                "--init-file=" + accounts);
    }

    private List<String> setUpMariadb(int port, String password) throws IOException {
        // The installer's password-less accounts would let a wrong password in.
        Path accounts = Files.writeString(directory.resolve("accounts.sql"), """
                DELETE FROM mysql.global_priv WHERE user = '' OR (user = 'root' AND host <> '%%');
                FLUSH PRIVILEGES;
                GRANT ALL ON *.* TO root@'%%' IDENTIFIED BY '%s' WITH GRANT OPTION;
                """.formatted(password));
        // A starting server deletes the temporary tables that it finds in tmpdir, even another server's.
        List<String> files =
                List.of("--no-defaults", "--datadir=" + data, "--tmpdir=" + directory, "--innodb-log-file-size=32M");
        var install = new ArrayList<>(List.of(Programs.require("mariadb-install-db")));
        install.addAll(files);
        install.addAll(List.of("--skip-test-db", "--skip-name-resolve", "--debug-no-sync"));
        run(install);
        var serve = new ArrayList<>(List.of(Programs.require("mariadbd")));
        serve.addAll(files);
        serve.addAll(List.of(
                "--port=" + port,
                "--bind-address=" + TestServer.HOST,
                "--socket=" + directory.resolve("socket"),
                "--init-file=" + accounts));
        return serve;
    }

    @Override
    public void start() {
        int earlier = Files.exists(log) ? log().length() : 0;
        server = launch(command);
        Await.until(product.scheme + " is ready", () -> !isAlive() || log().indexOf(product.readyLine(), earlier) >= 0);
    }

    @Override
    public boolean isAlive() {
        return server != null && server.isAlive();
    }

    @Override
    public void stop() {
        end("fast", Process::destroy);
    }

    @Override
    public void crash() {
        end("immediate", Process::destroyForcibly);
    }

    private void end(String postgresMode, Consumer<Process> signal) {
        Process running = server;
        if (running == null || !running.isAlive()) {
            return;
        }
        if (product.isPostgres()) {
            // On SIGTERM, PostgreSQL would wait for its clients to leave.
            run(List.of(postgresProgram("pg_ctl"), "stop", "--pgdata=" + data, "--mode=" + postgresMode));
        } else {
            signal.accept(running);
        }
        running.onExit().join();
    }

    @Override
    public void destroy() {
        stop();
        try (var files = Files.walk(directory)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void run(List<String> program) {
        if (launch(program).onExit().join().exitValue() != 0) {
            throw failure(program.get(0) + " failed");
        }
    }

    private Process launch(List<String> program) {
        var builder = new ProcessBuilder(Programs.withoutRoot(program))
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(Redirect.appendTo(log.toFile()));
        builder.environment().put("LC_ALL", "C");
        try {
            return builder.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private IllegalStateException failure(String what) {
        return new IllegalStateException(what + ":\n" + log());
    }

    @Override
    public String log() {
        try {
            return new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
