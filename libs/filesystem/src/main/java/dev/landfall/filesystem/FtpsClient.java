package dev.landfall.filesystem;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.util.TrustStores;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Objects;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.apache.commons.net.DefaultSocketFactory;
import org.apache.commons.net.ftp.FTPSClient;
import org.jspecify.annotations.Nullable;

/**
 * FTP over TLS, with the server's certificate and name checked on every connection. Most servers also demand that a
 * transfer resume the TLS session of its login, which the library's own client never does.
 */
final class FtpsClient extends FTPSClient {
    static final String CA_FILE = "ca-file";

    private final SSLContext context;
    private final String host;
    private @Nullable SSLSocket transfer;

    FtpsClient(boolean implicit, SSLContext context, String host) {
        super(implicit, context);
        this.context = context;
        this.host = host;
        setEndpointCheckingEnabled(true);
    }

    /** A context for one login, which trusts the certificates in the URL's file, or else those that Java does. */
    static SSLContext context(StoreUrl url) {
        Path file = url.file(CA_FILE).orElse(null);
        try {

            SSLContext context = SSLContext.getInstance("TLS");
            context.init(
                    null,
                    file == null ? null : TrustStores.fromPem(new ByteArrayInputStream(Files.readAllBytes(file))),
                    null);
            return context;
        } catch (IOException | GeneralSecurityException e) {
            throw LandfallException.usage(
                    "The file that " + CA_FILE + "= names does not hold certificates in PEM format.");
        }
    }

    /** Has every later transfer encrypted. */
    void protect() throws IOException {
        execPBSZ(0);
        execPROT("P");
        int loginPort = getRemotePort();
        setSocketFactory(new DefaultSocketFactory() {
            @Override
            public Socket createSocket() {
                // Java finds the session to resume by host and port.
                return new Socket() {
                    @Override
                    public int getPort() {
                        return loginPort;
                    }
                };
            }
        });
    }

    @Override
    protected @Nullable Socket _openDataConnection_(String command, String argument) throws IOException {
        Socket plain = super._openDataConnection_(command, argument);
        if (plain == null) {
            return null;
        }
        SSLSocket secure = (SSLSocket) context.getSocketFactory().createSocket(plain, host, plain.getPort(), true);
        SSLParameters parameters = secure.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        secure.setSSLParameters(parameters);
        secure.startHandshake();
        transfer = secure;
        return secure;
    }

    /**
     * Ends an upload by reading what the server has sent meanwhile. Under TLS 1.3 that is the ticket which the next transfer
     * needs, and closing with it unread would also reset the connection under the last bytes.
     */
    void endUpload() throws IOException {
        SSLSocket secure = Objects.requireNonNull(transfer);
        InputStream rest = secure.getInputStream();
        secure.shutdownOutput();
        try {
            rest.transferTo(OutputStream.nullOutputStream());
        } catch (SSLException | SocketException e) {
            // Many servers just hang up. Their reply tells whether they have the file.
        }
    }
}
