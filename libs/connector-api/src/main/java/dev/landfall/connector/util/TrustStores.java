package dev.landfall.connector.util;

import java.io.IOException;
import java.io.InputStream;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.List;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;

/** Loads the authorities that a TLS connection trusts. */
public final class TrustStores {
    private TrustStores() {}

    /** The certificates in a PEM file. Fails if there is none. */
    public static List<Certificate> certificates(InputStream pem) throws CertificateException {
        List<Certificate> found =
                List.copyOf(CertificateFactory.getInstance("X.509").generateCertificates(pem));
        if (found.isEmpty()) {
            throw new CertificateException("The file holds no certificate.");
        }
        return found;
    }

    /** Trusts the certificates in a PEM file, and no others. */
    public static TrustManager[] fromPem(InputStream pem) throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        for (Certificate authority : certificates(pem)) {
            store.setCertificateEntry("authority " + store.size(), authority);
        }
        return fromStore(store);
    }

    /** Trusts the certificates in a key store, and no others. */
    public static TrustManager[] fromStore(KeyStore store) throws GeneralSecurityException {
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(store);
        return factory.getTrustManagers();
    }
}
