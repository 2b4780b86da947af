package dev.landfall.cli.connection;

import dev.landfall.cli.connection.Finding.Step;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.connection.Dialect;
import dev.landfall.jdbc.connection.ServerAddress;
import dev.landfall.jdbc.connection.TlsMode;
import dev.landfall.jdbc.connection.TlsParameters;

/**
 * Tells how a login that has succeeded was protected. The server is not asked, since behind a pooler or a proxy it knows
 * only of the last hop.
 */
record TlsCheck(Endpoint endpoint, Dialect dialect, ServerAddress address) {
    Finding run() {
        TlsParameters tls = dialect.tls(address.scheme());
        return switch (tls.modeOf(address)) {
            case OFF ->
                Finding.failed(
                        Step.TLS,
                        "The connection is not encrypted, since the URL turns TLS off.",
                        "To use TLS where the server offers it, leave " + tls.mode() + " out.");
            case PREFERRED ->
                worksIfRequired(tls)
                        ? unverified(tls)
                        : Finding.failed(
                                Step.TLS,
                                "The connection is not encrypted, since the server does not offer TLS to this login.",
                                "Unless the network is trusted, turn TLS on there.");
            case REQUIRED -> unverified(tls);
            case VERIFY_AUTHORITY ->
                Finding.ok(
                        Step.TLS,
                        "The connection is encrypted, and the server's certificate is trusted. Its host name is not checked.");
            case VERIFY_HOST ->
                Finding.ok(
                        Step.TLS,
                        "The connection is encrypted, and the server's certificate is trusted for " + address.host()
                                + ".");
        };
    }

    private static Finding unverified(TlsParameters tls) {
        return new Finding(
                Step.TLS,
                true,
                "The connection is encrypted, but the URL asks for no check of the server's certificate.",
                "To check it, name its authority with " + tls.authority() + " in the URL.");
    }

    /** Of two values for one parameter, the last counts. */
    private boolean worksIfRequired(TlsParameters tls) {
        String url = endpoint.url() + (endpoint.url().contains("?") ? "&" : "?") + tls.mode() + "="
                + tls.words().get(TlsMode.REQUIRED);
        try {
            Database.open(new Endpoint(endpoint.role(), endpoint.scheme(), url, endpoint.password()), dialect, 1)
                    .close();
            return true;
        } catch (LandfallException e) {
            if (e.kind() != LandfallException.Kind.USAGE) {
                throw e;
            }
            return false;
        }
    }
}
