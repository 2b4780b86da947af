package dev.landfall.filesystem;

import dev.landfall.connector.error.LandfallException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.utils.Md5Utils;

/** An object that is sent in one request if it is small, and in parts otherwise. Either way it appears at once. */
final class S3Upload implements Upload {
    private static final int FIRST_PARTS = 8 << 20;
    private static final String TYPE = "application/octet-stream";

    private final S3Client s3;
    private final String bucket;
    private final String key;
    private final Function<SdkException, LandfallException> failure;
    private final ByteArrayOutputStream held = new ByteArrayOutputStream();
    private final List<CompletedPart> parts = new ArrayList<>();
    private @Nullable String upload;

    S3Upload(S3Client s3, String bucket, String key, Function<SdkException, LandfallException> failure) {
        this.s3 = s3;
        this.bucket = bucket;
        this.key = key;
        this.failure = failure;
        try {
            s3.listMultipartUploads(request -> request.bucket(bucket).prefix(key)).uploads().stream()
                    .filter(left -> left.key().equals(key))
                    .forEach(left -> abort(left.uploadId()));
        } catch (S3Exception e) {
            // This takes a privilege of its own, and no reader sees what is left.
        } catch (SdkException e) {
            throw failure.apply(e);
        }
    }

    /** An object has at most 10,000 parts, so later ones are larger: 8 MB to 64 MB, for about 490 GB in all. */
    private int partSize() {
        return FIRST_PARTS << Math.min(3, parts.size() / 1000);
    }

    @Override
    public void write(byte[] from, int offset, int length) {
        for (int done = 0; done < length; ) {
            if (held.size() == partSize()) {
                sendPart();
            }
            int count = Math.min(length - done, partSize() - held.size());
            held.write(from, offset + done, count);
            done += count;
        }
    }

    private void sendPart() {
        try {
            if (upload == null) {
                upload = s3.createMultipartUpload(
                                request -> request.bucket(bucket).key(key).contentType(TYPE))
                        .uploadId();
            }
            int number = parts.size() + 1;
            byte[] bytes = held.toByteArray();
            String tag = s3.uploadPart(
                            request -> request.bucket(bucket)
                                    .key(key)
                                    .uploadId(upload)
                                    .partNumber(number)
                                    .contentMD5(Md5Utils.md5AsBase64(bytes)),
                            body(bytes))
                    .eTag();
            parts.add(CompletedPart.builder().partNumber(number).eTag(tag).build());
            held.reset();
        } catch (SdkException e) {
            throw failure.apply(e);
        }
    }

    private static RequestBody body(byte[] bytes) {
        return RequestBody.fromContentProvider(() -> new ByteArrayInputStream(bytes), bytes.length, TYPE);
    }

    @Override
    public void publish() {
        try {
            if (upload == null) {
                byte[] bytes = held.toByteArray();
                s3.putObject(
                        request -> request.bucket(bucket).key(key).contentMD5(Md5Utils.md5AsBase64(bytes)),
                        body(bytes));
            } else {
                sendPart();
                s3.completeMultipartUpload(request ->
                        request.bucket(bucket).key(key).uploadId(upload).multipartUpload(whole -> whole.parts(parts)));
                upload = null;
            }
        } catch (SdkException e) {
            throw failure.apply(e);
        }
    }

    private void abort(String id) {
        s3.abortMultipartUpload(request -> request.bucket(bucket).key(key).uploadId(id));
    }

    @Override
    public void close() {
        try {
            if (upload != null) {
                abort(upload);
            }
        } catch (SdkException e) {
            // The next upload of this object clears what is left.
        }
        upload = null;
    }
}
