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
 * What workers need to plan the run's tables as the run has. It holds no password, but it does hold filters and keys' values.
 * So it goes through the cluster sealed, with its key in the ledger: neither can show it, or put words in a query.
 *
 * @param options as they were typed
 * @param tablesInRun counting those that have nothing to copy
 * @param tables by their loads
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

    /** A key seals only one brief, so its nonce can be a constant. */
    private static byte[] crypt(int mode, byte[] key, byte[] input) {
        try {
            Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
            cipher.init(mode, new SecretKeySpec(key, "AES"), new GCMParameterSpec(128, new byte[12]));
            return cipher.doFinal(input);
        } catch (GeneralSecurityException e) {
            throw new LandfallException(
                    LandfallException.Kind.FAILED, "The ledger's key does not fit the job's brief.", e);
        }
    }
}
