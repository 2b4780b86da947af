package dev.landfall.mqtt.wire;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.error.LandfallException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/**
 * Where to connect.
 *
 * @param tls null for plain TCP
 * @param version null for 5, or 3.1.1 if the broker refuses that
 */
public record MqttBroker(
        String host,
        int port,
        @Nullable SSLContext tls,
        @Nullable Version version) {
    private static final int CONNECT_MILLIS = 5000;

    /**
     * Logs in.
     *
     * @throws LandfallException a transient one if it may succeed later as it is
     */
    public MqttConnection connect(Login login, int payloadLimit) {
        Version first = requireNonNullElse(version, Version.V5);
        MqttConnection connection = greet(first, login, payloadLimit);
        if (version == null && Reasons.isWrongVersion(connection.code())) {
            connection.close();
            connection = greet(Version.V3, login, payloadLimit);
        }
        int code = connection.code();
        if (code == 0) {
            return connection;
        }
        connection.close();
        String refusal = "The broker %s refuses the login: %s.".formatted(this, Reasons.of(code));
        throw Reasons.passes(code)
                ? LandfallException.retryable(refusal)
                : LandfallException.usage(refusal
                        + (Reasons.isWrongVersion(code)
                                ? " Leave out --mqtt-version."
                                : " Check the URL's user, the password, and whether it wants a certain --client-id."));
    }

    private MqttConnection greet(Version spoken, Login login, int payloadLimit) {
        Socket socket = new Socket();
        try {
            socket.connect(new InetSocketAddress(host, port), CONNECT_MILLIS);
            socket.setTcpNoDelay(true);
            socket.setSoTimeout(2 * CONNECT_MILLIS);
            return new MqttConnection(socket, secured(socket), spoken, login, payloadLimit);
        } catch (IOException e) {
            LandfallException failure = failure(e, socket.isConnected());
            MqttConnection.close(socket);
            throw failure;
        }
    }

    private Socket secured(Socket plain) throws IOException {
        if (tls == null) {
            return plain;
        }
        SSLSocket socket = (SSLSocket) tls.getSocketFactory().createSocket(plain, host, port, true);
        SSLParameters parameters = socket.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        socket.setSSLParameters(parameters);
        socket.startHandshake();
        return socket;
    }

    private LandfallException failure(IOException cause, boolean reached) {
        String said = cause instanceof UnknownHostException
                ? "its name is unknown"
                : requireNonNullElse(cause.getMessage(), "it closed the connection");
        boolean refused = cause instanceof SSLException && !(cause.getCause() instanceof IOException);
        return new LandfallException(
                refused ? LandfallException.Kind.USAGE : LandfallException.Kind.TRANSIENT,
                (refused
                                ? "TLS with the broker %s failed: %s. Name its authority with --tls-ca, use the host name"
                                        + " in its certificate, and give --tls-cert if it asks for one."
                                : reached
                                        ? "The broker %s did not answer the login: %s. Check whether the port is for mqtt://"
                                                + " or mqtts://; an old broker may need --mqtt-version 3.1.1."
                                        : "Cannot reach the broker %s: %s. Check the host and the port, and that it runs.")
                        .formatted(this, said),
                cause);
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}
