package dev.landfall.jdbc.mysql;

import dev.landfall.jdbc.connection.ServerAddress;
import dev.landfall.jdbc.connection.TlsMode;
import dev.landfall.jdbc.connection.TlsParameters;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** The two drivers, of which a URL's scheme chooses one, and how each is set up. */
enum MySqlDriver {
    CONNECTOR_J("com.mysql.cj.jdbc.Driver"),
    MARIADB("org.mariadb.jdbc.Driver");

    private static final List<String> CONNECTOR_J_PARAMETERS = List.of(
            "sslMode",
            "trustCertificateKeyStoreUrl",
            "trustCertificateKeyStoreType",
            "clientCertificateKeyStoreUrl",
            "clientCertificateKeyStoreType",
            "serverRSAPublicKeyFile",
            "allowPublicKeyRetrieval",
            "connectTimeout");
    private static final List<String> MARIADB_PARAMETERS = List.of(
            "sslMode",
            "serverSslCert",
            "keyStore",
            "keyStoreType",
            "serverRsaPublicKeyFile",
            "allowPublicKeyRetrieval",
            "connectTimeout");

    private static final TlsParameters CONNECTOR_J_TLS = new TlsParameters(
            "sslMode",
            "trustCertificateKeyStoreUrl",
            "clientCertificateKeyStoreUrl",
            Map.of(
                    TlsMode.OFF, "DISABLED",
                    TlsMode.PREFERRED, "PREFERRED",
                    TlsMode.REQUIRED, "REQUIRED",
                    TlsMode.VERIFY_AUTHORITY, "VERIFY_CA",
                    TlsMode.VERIFY_HOST, "VERIFY_IDENTITY"),
            TlsMode.PREFERRED);
    /** It has no mode "prefer" of its own: see {@link UnverifiedTls}. */
    private static final TlsParameters MARIADB_TLS = new TlsParameters(
            "sslMode",
            "serverSslCert",
            "keyStore",
            Map.of(
                    TlsMode.OFF, "disable",
                    TlsMode.PREFERRED, "prefer",
                    TlsMode.REQUIRED, "trust",
                    TlsMode.VERIFY_AUTHORITY, "verify-ca",
                    TlsMode.VERIFY_HOST, "verify-full"),
            TlsMode.PREFERRED);

    private final String className;

    MySqlDriver(String className) {
        this.className = className;
    }

    static MySqlDriver of(String scheme) {
        return scheme.equals("mysql") ? CONNECTOR_J : MARIADB;
    }

    String className() {
        return className;
    }

    TlsParameters tls() {
        return this == CONNECTOR_J ? CONNECTOR_J_TLS : MARIADB_TLS;
    }

    /**
     * The host to give the driver. MariaDB's fails to start TLS with a name that has an underscore, as a container's may,
     * so it gets the address of such a host unless the name is to be checked.
     */
    String host(ServerAddress address) {
        String host = address.host();
        if (this == CONNECTOR_J || !host.contains("_") || tls().modeOf(address) == TlsMode.VERIFY_HOST) {
            return host;
        }
        try {
            String numeric = InetAddress.getByName(host).getHostAddress();
            return numeric.contains(":") ? "[" + numeric + "]" : numeric;
        } catch (UnknownHostException e) {
            // The driver meets the same error, and the login explains it.
            return host;
        }
    }

    /** @param loading whether the sessions will use {@link LocalInfile} */
    Properties properties(ServerAddress address, boolean loading) {
        Properties properties =
                address.allowedParameters(this == CONNECTOR_J ? CONNECTOR_J_PARAMETERS : MARIADB_PARAMETERS);
        tls().settle(address, properties);
        properties.putIfAbsent("connectTimeout", "5000");
        // Without TLS, caching_sha2_password encrypts the password with a key that it has to ask the server for.
        properties.putIfAbsent("allowPublicKeyRetrieval", "true");
        properties.setProperty("tinyInt1isBit", "false");
        properties.setProperty("tcpKeepAlive", "true");
        properties.setProperty("connectionAttributes", "program_name:landfall");
        if (this == CONNECTOR_J) {
            setUpConnectorJ(properties, address, loading);
        } else {
            setUpMariadb(properties, address, loading);
        }
        return properties;
    }

    private static void setUpConnectorJ(Properties properties, ServerAddress address, boolean loading) {
        properties.setProperty("dbname", address.database());
        // Its connectTimeout does not cover the server's greeting. This limit is lifted after the login.
        properties.setProperty("socketTimeout", properties.getProperty("connectTimeout"));
        properties.setProperty("allowLoadLocalInfile", "false");
        if (loading) {
            // This announces LOAD DATA LOCAL to the server, and allows it no file.
            properties.setProperty("allowLoadLocalInfileInPath", LocalInfile.NOWHERE);
        }
        properties.setProperty("characterEncoding", "UTF-8");
        properties.setProperty("characterSetResults", "UTF-8");
        properties.setProperty("connectionTimeZone", "UTC");
        properties.setProperty("openTelemetry", "DISABLED");
        // Otherwise the driver and the pool would undo what the dialect prepares.
        properties.setProperty("netTimeoutForStreamingResults", "0");
        properties.setProperty("readOnlyPropagatesToServer", "false");
        // Together, these choose a plain buffered stream.
        properties.setProperty("useReadAheadInput", "false");
        properties.setProperty("useUnbufferedInput", "false");
        // Rows stay in their packets, and the clock is not read for each.
        properties.setProperty("largeRowSizeThreshold", "0");
        properties.setProperty("maintainTimeStats", "false");
    }

    private static void setUpMariadb(Properties properties, ServerAddress address, boolean loading) {
        properties.setProperty("database", address.database());
        if (MARIADB_TLS.modeOf(address) == TlsMode.PREFERRED) {
            properties.setProperty("sslMode", "allow");
            properties.setProperty("tlsSocketType", UnverifiedTls.TYPE);
            // In this mode the driver would take the server for verified, and follow it to another host.
            properties.setProperty("permitRedirect", "false");
        }
        properties.setProperty("allowLocalInfile", Boolean.toString(loading));
        // A batch in one packet could pass max_allowed_packet.
        properties.setProperty("useBulkStmtsForInserts", "false");
    }
}
