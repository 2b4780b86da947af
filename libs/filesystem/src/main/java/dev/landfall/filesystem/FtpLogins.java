package dev.landfall.filesystem;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Parsers;
import java.io.Closeable;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.security.cert.CertificateException;
import java.util.Deque;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import javax.net.ssl.SSLException;
import org.apache.commons.net.ftp.FTP;
import org.apache.commons.net.ftp.FTPClient;
import org.apache.commons.net.ftp.FTPReply;

/**
 * The pool of connections to an FTP server. A connection does one thing at a time, so the pool opens one for each
 * concurrent operation.
 */
final class FtpLogins implements AutoCloseable {
    static final int PORT = 21;
    static final String TLS = "tls";
    static final String NAME_ENCODING = "name-encoding";

    private static final int IMPLICIT_PORT = 990;

    private enum Tls {
        EXPLICIT,
        IMPLICIT
    }

    private final StoreUrl url;
    private final boolean implicit;
    private final Deque<FTPClient> idle = new ConcurrentLinkedDeque<>();
    private final Set<FTPClient> all = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    FtpLogins(StoreUrl url) {
        this.url = url;
        this.implicit = url.setting(TLS, Parsers.choice(Tls.class))
                .map(Tls.IMPLICIT::equals)
                .orElse(url.port() == IMPLICIT_PORT);
    }

    int port() {
        return url.portOr(implicit ? IMPLICIT_PORT : PORT);
    }

    /** A connection for the caller alone, until it is given back or dropped. */
    FTPClient take() throws IOException {
        for (FTPClient ftp = idle.pollFirst(); ftp != null; ftp = idle.pollFirst()) {
            try {
                if (ftp.sendNoOp()) {
                    return ftp;
                }
            } catch (IOException e) {
                // Servers hang up on idle clients.
            }
            drop(ftp);
        }
        if (closed) {
            throw new IOException("it has been closed");
        }
        FTPClient ftp = url.endpoint().scheme().equals("ftps")
                ? new FtpsClient(implicit, FtpsClient.context(url), url.address())
                : new FTPClient();
        all.add(ftp);
        try {
            logIn(ftp);
            return ftp;
        } catch (IOException | RuntimeException e) {
            drop(ftp);
            throw e;
        }
    }

    private void logIn(FTPClient ftp) throws IOException {
        Charset names = url.setting(NAME_ENCODING, Parsers::charset).orElse(StandardCharsets.UTF_8);
        String user = Objects.requireNonNullElse(url.user(), "anonymous");
        String password = Objects.requireNonNullElse(url.endpoint().password(), "");
        if (FtpStore.breaksCommand(user + password)) {
            throw LandfallException.usage("An FTP login cannot have a line break in it.");
        }
        ftp.setControlEncoding(names.name());
        ftp.setConnectTimeout((int) url.connectTimeout().toMillis());
        ftp.setDefaultTimeout((int) url.connectTimeout().toMillis());
        ftp.setDataTimeout(url.timeout());
        // A transfer goes to the host that was named, whatever address the server gives for it.
        ftp.setIpAddressFromPasvResponse(false);
        ftp.setUseEPSVwithIPv4(true);
        ftp.setListHiddenFiles(true);
        connect(ftp);
        ftp.setSoTimeout((int) url.timeout().toMillis());
        ftp.setKeepAlive(true);
        if (!FTPReply.isPositiveCompletion(ftp.getReplyCode())) {
            throw new IOException(ftp.getReplyString());
        }
        if (!ftp.login(user, password)) {
            if (FTPReply.isNegativeTransient(ftp.getReplyCode())) {
                throw new IOException("the server takes no login now");
            }
            throw ftp instanceof FtpsClient || !ftp.getReplyString().matches("(?is).*(TLS|SSL|encrypt).*")
                    ? url.refusedLogin(user)
                    : LandfallException.usage(url.host() + " takes only encrypted logins. Use ftps://.");
        }
        if (ftp instanceof FtpsClient secure) {
            secure.protect();
        }
        if (names.equals(StandardCharsets.UTF_8)) {
            ftp.sendCommand("OPTS", "UTF8 ON");
        }
        ftp.enterLocalPassiveMode();
        if (!ftp.setFileType(FTP.BINARY_FILE_TYPE)) {
            throw LandfallException.failed(
                    url.host() + " refuses binary transfers, and any other would change the files.");
        }
    }

    private void connect(FTPClient ftp) throws IOException {
        try {
            ftp.connect(url.address(), port());
        } catch (SSLException e) {
            if (e.getCause() instanceof CertificateException) {
                throw LandfallException.usage(
                        ("The certificate of %s is not trusted (%s). Use the host name that it is for, and"
                                        + " if it is the owner's own, name its PEM file with %s= in the URL.")
                                .formatted(url.host(), Failures.reason(e), FtpsClient.CA_FILE));
            }
            if (e.getCause() == null) {
                throw LandfallException.usage(
                        "%s does not speak TLS as expected (%s). Check the port, and %s= in the URL."
                                .formatted(url.host(), Failures.reason(e).strip(), TLS));
            }
            throw e;
        }
    }

    void giveBack(FTPClient ftp) {
        idle.addFirst(ftp);
    }

    void drop(FTPClient ftp) {
        if (all.remove(ftp)) {
            try (Closeable hangUp = ftp::disconnect) {
                if (ftp.isConnected()) {
                    // Closing TLS waits for an answer, which a server that is busy with a transfer does not give.
                    ftp.setSoTimeout(1);
                }
            } catch (IOException e) {
                // It is gone either way.
            }
        }
    }

    @Override
    public void close() {
        closed = true;
        idle.clear();
        all.forEach(this::drop);
    }
}
