package dev.landfall.engine.dispatch;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.source.ScanState;
import dev.landfall.connector.source.SourceTable;
import dev.landfall.ledger.Job;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import tools.jackson.databind.json.JsonMapper;

/**
 * What workers need to plan the run's tables exactly as the run did. It holds no password, but it does hold filters and
 * the values of keys. So it passes through the cluster encrypted, and its key is kept in the ledger. Neither the
 * cluster nor the ledger alone can read it, or change a query in it.
 *
 * @param options the options as they were typed
 * @param tablesInRun the number of the run's tables, including those that have nothing to copy
 * @param tables the tables to copy, by the ids of their loads
 */
record JobSpec(Map<String, List<String>> options, int tablesInRun, Map<Long, Table> tables) {
    private static final SecureRandom RANDOM = new SecureRandom();

    record Table(SourceTable source, TablePath target, Job job, ScanState read) {}

    record Sealed(String key, String text) {}

    Sealed seal() {
        byte[] key = new byte[32];
        RANDOM.nextBytes(key);
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new DeflaterOutputStream(packed)) {
            out.write(JsonMapper.shared().writeValueAsBytes(this));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Base64.Encoder base64 = Base64.getEncoder();
        return new Sealed(
                base64.encodeToString(key),
                base64.encodeToString(crypt(Cipher.ENCRYPT_MODE, key, packed.toByteArray())));
    }

    static JobSpec open(Sealed sealed) {
        Base64.Decoder base64 = Base64.getDecoder();
        byte[] packed = crypt(Cipher.DECRYPT_MODE, base64.decode(sealed.key()), base64.decode(sealed.text()));
        return JsonMapper.shared().readValue(new InflaterInputStream(new ByteArrayInputStream(packed)), JobSpec.class);
    }

    /** Each key encrypts only one message, so the nonce can be a constant. */
    private static byte[] crypt(int mode, byte[] key, byte[] input) {
        try {
            Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
            cipher.init(mode, new SecretKeySpec(key, "AES"), new GCMParameterSpec(128, new byte[12]));
            return cipher.doFinal(input);
        } catch (GeneralSecurityException e) {
            throw new LandfallException(
                    LandfallException.Kind.FAILED, "The ledger's key does not fit the job's encrypted plan.", e);
        }
    }
}
