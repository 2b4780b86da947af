package dev.landfall.testkit.files;

import dev.landfall.testkit.Await;
import dev.landfall.testkit.Leaks;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.sshd.server.SshServer;

/** S3Proxy, which checks signatures as S3 does. It runs in a process of its own, since it needs an older Jetty. */
public final class S3Server extends FileServer {
    /** Within Maven's local repository, where this module's build puts it. */
    private static final String JAR = "org/gaul/s3proxy/3.0.0/s3proxy-3.0.0-jar-with-dependencies.jar";

    private final int port = TestServer.freePort();
    private final Process process;

    public S3Server() {
        Path log = directory.resolve("log");
        try {

            Path settings = Files.writeString(directory.resolve("s3proxy.conf"), """
                    s3proxy.endpoint=http://%s:%s
                    s3proxy.authorization=aws-v4
                    s3proxy.identity=%s
                    s3proxy.credential=%s
                    jclouds.provider=filesystem
                    jclouds.identity=none
                    jclouds.credential=none
                    jclouds.filesystem.basedir=%s
                    """.formatted(
                            HOST, port, USER, PASSWORD.replace("\\", "\\\\"), directory.resolve("served")));
            ProcessBuilder builder = new ProcessBuilder(
                            javaTool("java"),
                            "-Xmx256m",
                            "-XX:+UseSerialGC",
                            "-XX:TieredStopAtLevel=1",
                            "-jar",
                            jar().toString(),
                            "--properties",
                            settings.toString())
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile());
            builder.environment().put("LC_ALL", "C.UTF-8");
            builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
            process = builder.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
        Await.listening(process, port, log);
    }

    /** The repository is wherever this module's libraries came from. */
    private static Path jar() {
        Path library = Path.of(URI.create(SshServer.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toString()));
        return Stream.iterate(library, Objects::nonNull, Path::getParent)
                .map(repository -> repository.resolve(JAR))
                .filter(Files::exists)
                .findFirst()
                .orElseThrow(() ->
                        new IllegalStateException("Maven has not fetched " + JAR + ". Build libs/testkit-files."));
    }

    @Override
    public String url(String path, int port) {
        return "s3://%s:%s@%s/%s?endpoint=http://%s:%s"
                .formatted(USER, Leaks.IN_URL, folder().getFileName(), path, HOST, port);
    }

    @Override
    public int port() {
        return port;
    }

    @Override
    void stop() {
        process.destroyForcibly().onExit().join();
    }
}
