package dev.landfall.testkit.files;

import dev.landfall.testkit.Leaks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import org.apache.ftpserver.ConnectionConfigFactory;
import org.apache.ftpserver.DataConnectionConfigurationFactory;
import org.apache.ftpserver.FtpServerFactory;
import org.apache.ftpserver.ftplet.DefaultFtpReply;
import org.apache.ftpserver.ftplet.DefaultFtplet;
import org.apache.ftpserver.ftplet.FtpException;
import org.apache.ftpserver.ftplet.FtpRequest;
import org.apache.ftpserver.ftplet.FtpSession;
import org.apache.ftpserver.ftplet.FtpletResult;
import org.apache.ftpserver.listener.Listener;
import org.apache.ftpserver.listener.ListenerFactory;
import org.apache.ftpserver.ssl.SslConfigurationFactory;
import org.apache.ftpserver.usermanager.impl.BaseUser;
import org.apache.ftpserver.usermanager.impl.ConcurrentLoginPermission;
import org.apache.ftpserver.usermanager.impl.WritePermission;

/** Apache FtpServer. Like a server behind NAT, it gives an address for transfers at which it does not listen. */
public final class FtpServer extends FileServer {
    private final boolean tls;
    private final Listener listener;
    private final org.apache.ftpserver.FtpServer server;

    /** @param modern whether it knows MLSD and EPSV */
    public FtpServer(boolean tls, boolean modern) {
        this.tls = tls;
        DataConnectionConfigurationFactory transfers = new DataConnectionConfigurationFactory();
        transfers.setPassiveAddress(HOST);
        transfers.setPassiveExternalAddress("127.0.0.2");
        transfers.setActiveEnabled(false);
        ListenerFactory listening = new ListenerFactory();
        listening.setServerAddress(HOST);
        listening.setPort(0);
        listening.setDataConnectionConfiguration(transfers.createDataConnectionConfiguration());
        ConnectionConfigFactory limits = new ConnectionConfigFactory();
        limits.setMaxLogins(200);
        limits.setMaxThreads(64);
        limits.setLoginFailureDelay(0);
        BaseUser user = new BaseUser();
        user.setName(USER);
        user.setPassword(PASSWORD);
        user.setHomeDirectory(folder().toString());
        user.setAuthorities(List.of(new WritePermission(), new ConcurrentLoginPermission(0, 0)));
        try {
            if (tls) {
                SslConfigurationFactory keys = new SslConfigurationFactory();
                keys.setKeystoreFile(certify().toFile());
                keys.setKeystorePassword(PASSWORD);
                listening.setSslConfiguration(keys.createSslConfiguration());
            }
            listener = listening.createListener();
            FtpServerFactory factory = new FtpServerFactory();
            factory.addListener("default", listener);
            factory.setConnectionConfig(limits.createConnectionConfig());
            factory.getUserManager().save(user);
            if (!modern) {
                factory.getFtplets().put("old", new Old());
            }
            server = factory.createServer();
            server.start();
        } catch (FtpException | IOException | GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static final class Old extends DefaultFtplet {
        @Override
        public FtpletResult beforeCommand(FtpSession session, FtpRequest request) throws FtpException {
            if (!List.of("FEAT", "MLSD", "MLST", "EPSV").contains(request.getCommand())) {
                return FtpletResult.DEFAULT;
            }
            session.write(new DefaultFtpReply(502, "Not implemented."));
            return FtpletResult.SKIP;
        }
    }

    private Path certify() throws IOException, GeneralSecurityException {
        Path keys = directory.resolve("keys.p12");
        new ProcessBuilder(
                        javaTool("keytool"),
                        "-J-XX:TieredStopAtLevel=1",
                        "-genkeypair",
                        "-alias",
                        "ftp",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=files",
                        "-ext",
                        "san=ip:" + HOST,
                        "-keystore",
                        keys.toString(),
                        "-storepass",
                        PASSWORD)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start()
                .onExit()
                .join();
        byte[] encoded = KeyStore.getInstance(keys.toFile(), PASSWORD.toCharArray())
                .getCertificate("ftp")
                .getEncoded();
        Files.writeString(
                certificate(),
                "-----BEGIN CERTIFICATE-----\n" + Base64.getMimeEncoder().encodeToString(encoded)
                        + "\n-----END CERTIFICATE-----\n");
        return keys;
    }

    /** The server's own certificate, which is for its address and not for {@code localhost}. */
    public Path certificate() {
        return directory.resolve("certificate.pem");
    }

    @Override
    public String url(String path, int port) {
        return "%s://%s:%s@%s:%s/%s%s"
                .formatted(
                        tls ? "ftps" : "ftp",
                        USER,
                        Leaks.IN_URL,
                        HOST,
                        port,
                        path,
                        tls ? "?ca-file=" + certificate() : "");
    }

    @Override
    public int port() {
        return listener.getPort();
    }

    /** Breaks off every transfer that is under way. */
    public void cutTransfers() {
        listener.getActiveSessions()
                .forEach(session -> session.getDataConnection().closeDataConnection());
    }

    @Override
    void stop() {
        server.stop();
    }
}
