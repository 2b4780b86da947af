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
    private static final boolean ROOT = "root".equals(System.getProperty("user.name"));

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
            command.addAll(product == Product.POSTGRES ? setUpPostgres(port, password) : setUpMariadb(port, password));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        command.addAll(serverArgs);
        if (tls != null) {
            command.addAll(tls.serverArgs(product, directory.toString()));
        }
    }

    private static void handOver(Path file) throws IOException {
        if (ROOT) {
            Files.setOwner(
                    file, file.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
        }
    }

    private List<String> setUpPostgres(int port, String password) throws IOException {
        Path passwordFile = Files.writeString(directory.resolve("password"), password);
        run(List.of(
                Programs.require("initdb"),
                "--pgdata=" + data,
                "--username=" + product.adminUser(),
                "--pwfile=" + passwordFile,
                // Tests log in thousands of times, and SCRAM is slow by design.
                "--auth=md5",
                "--encoding=UTF8",
                "--locale=C",
                "--no-sync"));
        return List.of(
                Programs.require("postgres"),
                "-D",
                data.toString(),
                "--port=" + port,
                "--listen_addresses=" + TestServer.HOST,
                "--unix_socket_directories=");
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
        server = launch(command);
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
        if (product == Product.POSTGRES) {
            // On SIGTERM, PostgreSQL would wait for its clients to leave.
            run(List.of(Programs.require("pg_ctl"), "stop", "--pgdata=" + data, "--mode=" + postgresMode));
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
        var line = new ArrayList<String>();
        if (ROOT) {
            // Both servers refuse to run as root.
            line.addAll(List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups"));
        }
        line.addAll(program);
        var builder = new ProcessBuilder(line)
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
