package dev.landfall.jdbc.mysql;

import javax.net.ssl.SSLSession;
import javax.net.ssl.TrustManager;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.HostAddress;
import org.mariadb.jdbc.client.tls.MariaDbX509TrustingManager;
import org.mariadb.jdbc.export.ExceptionFactory;
import org.mariadb.jdbc.plugin.tls.main.DefaultTlsSocketPlugin;

/**
 * Lets MariaDB's driver encrypt wherever the server offers it, as the other drivers do by default. Its own mode for that,
 * "allow", refuses a certificate that it cannot verify, and most servers have made their own.
 */
public final class UnverifiedTls extends DefaultTlsSocketPlugin {
    static final String TYPE = "landfall-unverified";

    @Override
    public String type() {
        return TYPE;
    }

    @Override
    public TrustManager[] getTrustManager(Configuration settings, ExceptionFactory errors, HostAddress host) {
        return new TrustManager[] {new MariaDbX509TrustingManager()};
    }

    @Override
    public void verify(String host, SSLSession session, long serverThread) {
        // A name in a certificate that nobody vouches for proves nothing.
    }
}
