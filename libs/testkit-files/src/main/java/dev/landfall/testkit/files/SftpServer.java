package dev.landfall.testkit.files;

import dev.landfall.testkit.Leaks;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.apache.sshd.common.config.keys.writer.openssh.OpenSSHKeyEncryptionContext;
import org.apache.sshd.common.config.keys.writer.openssh.OpenSSHKeyPairResourceWriter;
import org.apache.sshd.common.file.virtualfs.VirtualFileSystemFactory;
import org.apache.sshd.common.keyprovider.KeyPairProvider;
import org.apache.sshd.core.CoreModuleProperties;
import org.apache.sshd.server.SshServer;
import org.apache.sshd.sftp.server.SftpSubsystemFactory;

/** Apache MINA's SFTP server. Like OpenSSH's, it has host keys of more than one type. */
public final class SftpServer extends FileServer {
    private final SshServer server = SshServer.setUpDefaultServer();
    private final List<KeyPair> hostKeys =
            List.of(generate(KeyPairProvider.SSH_ED25519), generate(KeyPairProvider.ECDSA_SHA2_NISTP256));
    private final KeyPair userKey = generate(KeyPairProvider.SSH_ED25519);
    private final AtomicInteger passwordsSeen = new AtomicInteger();

    public SftpServer() {
        server.setHost(HOST);
        server.setKeyPairProvider(KeyPairProvider.wrap(hostKeys));
        server.setPasswordAuthenticator((user, password, session) -> {
            passwordsSeen.incrementAndGet();
            return user.equals(USER) && password.equals(PASSWORD);
        });
        server.setPublickeyAuthenticator(
                (user, key, session) -> user.equals(USER) && KeyUtils.compareKeys(key, userKey.getPublic()));
        server.setSubsystemFactories(List.of(new SftpSubsystemFactory()));
        server.setFileSystemFactory(new VirtualFileSystemFactory(folder()));
        CoreModuleProperties.TCP_NODELAY.set(server, true);
        try {
            server.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static KeyPair generate(String type) {
        try {
            return KeyUtils.generateKeyPair(type, 256);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public String url(String path, int port) {
        return "sftp://%s:%s@%s:%s/%s?host-key=%s"
                .formatted(USER, Leaks.IN_URL, HOST, port, path, fingerprints().get(0));
    }

    @Override
    public int port() {
        return server.getPort();
    }

    /** Those of the Ed25519 key and of the ECDSA key. */
    public List<String> fingerprints() {
        return hostKeys.stream()
                .map(key -> KeyUtils.getFingerPrint(key.getPublic()))
                .toList();
    }

    /** The same keys, as lines of a {@code known_hosts} file. */
    public List<String> knownHosts() {
        return hostKeys.stream()
                .map(key -> "[%s]:%s %s".formatted(HOST, port(), PublicKeyEntry.toString(key.getPublic())))
                .toList();
    }

    /** A file with a key that the user may log in by, encrypted if there is a passphrase. */
    public Path privateKey(String passphrase) throws IOException, GeneralSecurityException {
        OpenSSHKeyEncryptionContext encryption = new OpenSSHKeyEncryptionContext();
        encryption.setPassword(passphrase);
        encryption.setCipherType("256");
        Path file = Files.createTempFile(directory, "key", "");
        try (OutputStream out = Files.newOutputStream(file)) {
            OpenSSHKeyPairResourceWriter.INSTANCE.writePrivateKey(
                    userKey, "", passphrase.isEmpty() ? null : encryption, out);
        }
        return file;
    }

    /** How many passwords clients have sent, right or wrong. */
    public int passwordsSeen() {
        return passwordsSeen.get();
    }

    @Override
    void stop() throws IOException {
        server.stop(true);
    }
}
