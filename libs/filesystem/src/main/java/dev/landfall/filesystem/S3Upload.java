package dev.landfall.filesystem;

import dev.landfall.connector.connection.Home;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Digest;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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
    /** The handle of an object that waits in the home. Any other has an upload's id and its parts' tags, a line each. */
    private static final String HELD = "held ";

    private static final String TYPE = "application/octet-stream";

    private final S3Client s3;
    private final String bucket;
    private final String key;
    private final String identity;
    private final Function<SdkException, LandfallException> failure;
    private final ByteArrayOutputStream held = new ByteArrayOutputStream();
    private final List<CompletedPart> parts = new ArrayList<>();
    private @Nullable String upload;

    /** @param identity that of the store */
    S3Upload(
            S3Client s3,
            String bucket,
            String key,
            String identity,
            Function<SdkException, LandfallException> failure) {
        this.s3 = s3;
        this.bucket = bucket;
        this.key = key;
        this.identity = identity;
        this.failure = failure;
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
                put(held.toByteArray());
            } else {
                sendPart();
                complete();
            }
        } catch (SdkException e) {
            throw failure.apply(e);
        }
    }

    private void put(byte[] bytes) {
        s3.putObject(request -> request.bucket(bucket).key(key).contentMD5(Md5Utils.md5AsBase64(bytes)), body(bytes));
    }

    private void complete() {
        s3.completeMultipartUpload(request ->
                request.bucket(bucket).key(key).uploadId(upload).multipartUpload(whole -> whole.parts(parts)));
        upload = null;
    }

    /**
     * A large object waits as an unfinished upload. A small one waits in Landfall's home, so that it is still sent in one
     * request: a bucket's triggers and checksums tell the two ways apart.
     */
    @Override
    public String stage() {
        if (upload == null) {
            String id = UUID.randomUUID().toString();
            try {
                Home.write(heldFolder().resolve(id), held.toByteArray());
            } catch (IOException e) {
                throw homeFailure(e);
            }
            return HELD + id;
        }
        sendPart();
        String handle = upload + "\n" + parts.stream().map(CompletedPart::eTag).collect(Collectors.joining("\n"));
        upload = null;
        return handle;
    }

    /** Publishes what an earlier upload of this object has staged. */
    void publish(String handle) {
        try {
            if (handle.startsWith(HELD)) {
                put(Files.readAllBytes(heldFolder().resolve(handle.substring(HELD.length()))));
                clearHeld();
                return;
            }
            List<String> lines = handle.lines().toList();
            upload = lines.get(0);
            for (int number = 1; number < lines.size(); number++) {
                parts.add(CompletedPart.builder()
                        .partNumber(number)
                        .eTag(lines.get(number))
                        .build());
            }
            complete();
        } catch (NoSuchFileException e) {
            throw Failures.overtaken("s3://" + bucket + "/" + key);
        } catch (IOException e) {
            throw homeFailure(e);
        } catch (SdkException e) {
            throw failure.apply(e);
        }
    }

    /** Removes the other unpublished uploads of this object, or of the objects below it if it is a folder. */
    void discardOthers(List<String> handles) {
        try {
            clearHeld();
            for (String handle : handles) {
                if (!handle.startsWith(HELD)) {
                    abort(key, handle.lines().findFirst().orElseThrow());
                }
            }
            s3.listMultipartUploads(request -> request.bucket(bucket).prefix(key)).uploads().stream()
                    .filter(left -> left.key().equals(key) || left.key().startsWith(key + "/"))
                    .forEach(left -> abort(left.key(), left.uploadId()));
        } catch (S3Exception e) {
            // This takes a privilege of its own, and no reader sees what is left.
        } catch (SdkException e) {
            throw failure.apply(e);
        } catch (IOException e) {
            throw homeFailure(e);
        }
    }

    private Path heldFolder() {
        return Home.path().resolve("uploads").resolve(Digest.of(identity + "/" + key));
    }

    private void clearHeld() throws IOException {
        Path folder = heldFolder();
        if (Files.isDirectory(folder)) {
            try (Stream<Path> files = Files.list(folder)) {
                for (Path file : files.toList()) {
                    Files.deleteIfExists(file);
                }
            }
            Files.deleteIfExists(folder);
        }
    }

    private LandfallException homeFailure(IOException cause) {
        return Failures.failed("write", heldFolder().toString(), cause + ". Check LANDFALL_HOME", cause);
    }

    private void abort(String object, String id) {
        s3.abortMultipartUpload(request -> request.bucket(bucket).key(object).uploadId(id));
    }

    @Override
    public void close() {
        try {
            if (upload != null) {
                abort(key, upload);
            }
        } catch (SdkException e) {
            // The next upload of this object clears what is left.
        }
        upload = null;
    }
}
