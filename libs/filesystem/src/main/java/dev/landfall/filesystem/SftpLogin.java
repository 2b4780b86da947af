package dev.landfall.filesystem;

import dev.landfall.connector.error.LandfallException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.PublicKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.sshd.client.SshClient;
import org.apache.sshd.client.config.hosts.HostConfigEntryResolver;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.NamedResource;
import org.apache.sshd.common.SshConstants;
import org.apache.sshd.common.SshException;
import org.apache.sshd.common.config.keys.FilePasswordProvider;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.keyprovider.KeyIdentityProvider;
import org.apache.sshd.common.util.security.SecurityUtils;
import org.apache.sshd.core.CoreModuleProperties;
import org.apache.sshd.sftp.client.SftpClient;
import org.apache.sshd.sftp.client.SftpClientFactory;
import org.jspecify.annotations.Nullable;

/** One session with an SFTP server, made again when it is lost. */
final class SftpLogin implements AutoCloseable {
    static final int PORT = 22;
    static final String PRIVATE_KEY = "private-key";

    private final StoreUrl url;
    private final String user;
    private final HostKeys hostKeys;
    private final SshClient client;
    private volatile @Nullable PublicKey refused;
    private @Nullable SftpClient sftp;

    SftpLogin(StoreUrl url) {
        this.url = url;
        this.user = Objects.requireNonNullElse(url.user(), System.getProperty("user.name"));
        this.hostKeys = new HostKeys(url, url.portOr(PORT));
        Optional<Iterable<KeyPair>> keys = url.file(PRIVATE_KEY).map(this::readKeys);
        client = SshClient.setUpDefaultClient();
        client.setHostConfigEntryResolver(HostConfigEntryResolver.EMPTY);
        client.setServerKeyVerifier((session, address, key) -> {
            refused = hostKeys.accepts(key) ? null : key;
            return refused == null;
        });
        // Ed25519 first, so that the fingerprint in a refusal is the one that ssh shows.
        client.setSignatureFactories(client.getSignatureFactories().stream()
                .filter(signature -> !signature.getName().contains("-cert-"))
                .sorted(Comparator.comparing(signature -> !signature.getName().equals("ssh-ed25519")))
                .toList());
        String password = url.endpoint().password();
        if (keys.isPresent()) {
            client.setKeyIdentityProvider(KeyIdentityProvider.wrapKeyPairs(keys.get()));
        } else if (password != null) {
            client.setKeyIdentityProvider(KeyIdentityProvider.EMPTY_KEYS_PROVIDER);
            client.addPasswordIdentity(password);
        }
        CoreModuleProperties.NIO_WORKERS.set(client, 2);
        CoreModuleProperties.TCP_NODELAY.set(client, true);
        CoreModuleProperties.IO_CONNECT_TIMEOUT.set(client, url.connectTimeout());
        // The idle time-out also bounds the wait for each reply. Heartbeats keep it from ending a quiet session.
        CoreModuleProperties.IDLE_TIMEOUT.set(client, url.timeout());
        CoreModuleProperties.WINDOW_TIMEOUT.set(client, url.timeout());
        CoreModuleProperties.HEARTBEAT_INTERVAL.set(client, url.timeout().dividedBy(3));
        CoreModuleProperties.HEARTBEAT_NO_REPLY_MAX.set(client, 3);
        client.start();
    }

    private Iterable<KeyPair> readKeys(Path file) {
        String passphrase = url.endpoint().password();
        try (InputStream bytes = Files.newInputStream(file)) {
            Iterable<KeyPair> keys = SecurityUtils.loadKeyPairIdentities(
                    null,
                    NamedResource.ofName(PRIVATE_KEY),
                    bytes,
                    passphrase == null ? FilePasswordProvider.EMPTY : FilePasswordProvider.of(passphrase));
            if (keys != null) {
                return keys;
            }
        } catch (IOException | GeneralSecurityException | RuntimeException e) {
            // The parser's message could quote the key.
        }
        throw LandfallException.usage(
                ("The file that %s= names is no private key in OpenSSH's or PEM format, or its passphrase"
                                + " is wrong. Give a passphrase as the %s's password.")
                        .formatted(PRIVATE_KEY, url.endpoint().role()));
    }

    synchronized SftpClient sftp() throws IOException {
        if (sftp == null || !sftp.isOpen()) {
            drop(sftp);
            sftp = connect();
        }
        return sftp;
    }

    /** A server has keys of several types but shows only one, so it is asked for each before it is refused. */
    private SftpClient connect() throws IOException {
        List<PublicKey> shown = new ArrayList<>();
        while (true) {
            refused = null;
            try {
                return logIn();
            } catch (IOException e) {
                PublicKey key = refused;
                if (key == null) {
                    throw e;
                }
                String type = KeyUtils.getKeyType(key);
                boolean again = shown.stream().map(KeyUtils::getKeyType).anyMatch(type::equals);
                shown.add(key);
                if (again || hostKeys.isEmpty()) {
                    throw hostKeys.refusal(shown.get(0));
                }
                client.setSignatureFactories(client.getSignatureFactories().stream()
                        .sorted(Comparator.comparing(signature -> KeyUtils.getCanonicalKeyType(signature.getName())
                                .equals(type)))
                        .toList());
            }
        }
    }

    private SftpClient logIn() throws IOException {
        if (!client.isStarted()) {
            throw new IOException("it has been closed");
        }
        ClientSession session = client.connect(user, url.address(), url.portOr(PORT))
                .verify(url.connectTimeout())
                .getSession();
        try {
            session.auth().verify(url.connectTimeout().multipliedBy(2));
            return SftpClientFactory.instance().createSftpClient(session);
        } catch (IOException e) {
            session.close(true);
            if (e instanceof SshException ssh
                    && ssh.getDisconnectCode() == SshConstants.SSH2_DISCONNECT_NO_MORE_AUTH_METHODS_AVAILABLE) {
                throw url.settings().containsKey(PRIVATE_KEY)
                        ? LandfallException.usage(
                                "%s refused the private key for %s. Check the user, and that the server has the public key."
                                        .formatted(url.host(), user))
                        : url.refusedLogin(user);
            }
            throw e;
        }
    }

    /** Ends a session that has failed. */
    static void drop(@Nullable SftpClient failed) {
        if (failed != null) {
            failed.getSession().close(true);
        }
    }

    @Override
    public void close() {
        client.stop();
    }
}
