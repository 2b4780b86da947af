package dev.landfall.filesystem;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** A bucket of S3, or of a server that speaks like it. A folder is what some keys start with. */
final class S3Store implements Store {
    private static final Set<String> WRONG_LOGIN =
            Set.of("InvalidAccessKeyId", "SignatureDoesNotMatch", "ExpiredToken", "InvalidToken");
    private static final Set<String> WRONG_PLACE =
            Set.of("NoSuchBucket", "PermanentRedirect", "AuthorizationHeaderMalformed", "SecondLevelDomainForbidden");

    private final String bucket;
    private final String path;
    private final String identity;
    private final S3Client s3;

    S3Store(Endpoint endpoint) {
        S3Login login = new S3Login(endpoint, System::getenv);
        bucket = login.url().host();
        path = login.url().pathFrom(() -> "/~");
        identity = "s3://" + bucket
                + login.endpoint()
                        .map(uri -> "@" + uri.getAuthority().toLowerCase(Locale.ROOT))
                        .orElse("");
        s3 = login.client();
        try {
            hasChildren(StorePath.parent(path));
        } catch (SdkException e) {
            // A login may be allowed less than this.
            if (!code(e).equals("AccessDenied")) {
                s3.close();
                throw failure("reach", "", e);
            }
        }
    }

    @Override
    public String identity() {
        return identity;
    }

    @Override
    public String path() {
        return path;
    }

    @Override
    public Optional<Entry> stat(String path) {
        return call("read", path, () -> {
            if (path.equals("/")) {
                return Optional.of(folder(path));
            }
            try {
                HeadObjectResponse head =
                        s3.headObject(request -> request.bucket(bucket).key(path.substring(1)));
                if (!"application/x-directory".equals(head.contentType())) {
                    return Optional.of(file(path, head.contentLength(), head.lastModified(), head.eTag()));
                }
            } catch (S3Exception e) {
                if (e.statusCode() != 404) {
                    throw e;
                }
            }
            return hasChildren(path) ? Optional.of(folder(path)) : Optional.empty();
        });
    }

    private boolean hasChildren(String folder) {
        ListObjectsV2Response page = s3.listObjectsV2(request ->
                request.bucket(bucket).prefix(prefix(folder)).delimiter("/").maxKeys(1));
        return !page.contents().isEmpty() || !page.commonPrefixes().isEmpty();
    }

    @Override
    public List<Entry> list(String folder) {
        return call("list", folder, () -> {
            List<Entry> entries = new ArrayList<>();
            for (ListObjectsV2Response page : s3.listObjectsV2Paginator(
                    request -> request.bucket(bucket).prefix(prefix(folder)).delimiter("/"))) {
                page.commonPrefixes()
                        .forEach(child -> entries.add(folder(
                                "/" + child.prefix().substring(0, child.prefix().length() - 1))));
                page.contents()
                        .forEach(child ->
                                entries.add(file("/" + child.key(), child.size(), child.lastModified(), child.eTag())));
            }
            // Consoles mark a folder with an empty object whose key ends in a slash.
            return entries.stream()
                    .filter(entry ->
                            StorePath.isChildName(entry.name()) && !entry.path().equals(folder))
                    .toList();
        });
    }

    private static String prefix(String folder) {
        return StorePath.child(folder, "").substring(1);
    }

    private static Entry folder(String path) {
        return Entry.of(path, true, 0, Instant.EPOCH);
    }

    /** A listing's times are finer than a header's, and both must give the same version. */
    private static Entry file(String path, long size, Instant modified, @Nullable String tag) {
        Entry timed = Entry.of(path, false, size, modified.truncatedTo(ChronoUnit.SECONDS));
        return tag == null
                ? timed
                : new Entry(path, false, size, timed.modified(), timed.version() + "#" + tag.replace("\"", ""));
    }

    @Override
    public InputStream open(String path, long offset) {
        return call("read", path, () -> {
            ResponseInputStream<GetObjectResponse> bytes;
            try {
                bytes = s3.getObject(request -> request.bucket(bucket)
                        .key(path.substring(1))
                        .range(offset == 0 ? null : "bytes=" + offset + "-"));
            } catch (S3Exception e) {
                if (e.statusCode() == 416) {
                    return InputStream.nullInputStream();
                }
                throw e;
            }
            Download download = new Download(
                    bytes,
                    Download.atLeast(Objects.requireNonNullElse(bytes.response().contentLength(), 0L)),
                    bytes,
                    e -> Failures.lost("read", place(path), e));
            if (offset > 0 && bytes.response().contentRange() == null) {
                // Some servers send the whole object for a range that is past its end.
                download.discard(offset);
            }
            return download;
        });
    }

    @Override
    public Upload create(String path) {
        discardUploads(path, List.of());
        return createInPlace(path);
    }

    @Override
    public S3Upload createInPlace(String path) {
        return new S3Upload(
                s3,
                bucket,
                path.substring(1),
                identity,
                e -> code(e).equals("NoSuchUpload") ? Failures.overtaken(place(path)) : failure("write", path, e));
    }

    @Override
    public void publish(String path, String handle) {
        createInPlace(path).publish(handle);
    }

    @Override
    public void discardUploads(String path, List<String> handles) {
        createInPlace(path).discardOthers(handles);
    }

    /** The server copies the object, which it does for those of up to 5 GB. */
    @Override
    public void move(String from, String to) {
        call(
                "write",
                to,
                () -> s3.copyObject(request -> request.sourceBucket(bucket)
                        .sourceKey(from.substring(1))
                        .destinationBucket(bucket)
                        .destinationKey(to.substring(1))));
        delete(from);
    }

    @Override
    public void delete(String path) {
        call(
                "remove",
                path,
                () -> s3.deleteObject(request -> request.bucket(bucket).key(path.substring(1))));
    }

    /** A folder ends with its last object. */
    @Override
    public void deleteIfEmpty(String folder) {}

    private <T> T call(String action, String path, Supplier<T> call) {
        try {
            return call.get();
        } catch (SdkException e) {
            throw failure(action, path, e);
        }
    }

    private static String code(SdkException failure) {
        return failure instanceof S3Exception answer && answer.awsErrorDetails() != null
                ? Objects.requireNonNullElse(answer.awsErrorDetails().errorCode(), "HTTP " + answer.statusCode())
                : "";
    }

    private String place(String path) {
        return "s3://" + bucket + path;
    }

    /** Only the server's code is shown, since its text may quote the request with its token. */
    private LandfallException failure(String action, String path, SdkException cause) {
        String code = code(cause);
        if (!(cause instanceof S3Exception answer)) {
            return Failures.lost(action, place(path), cause);
        }
        if (answer.statusCode() >= 500 || answer.statusCode() == 429 || code.equals("RequestTimeout")) {
            return Failures.lost(action, place(path), new IOException("the server says: " + code));
        }
        if (WRONG_LOGIN.contains(code)) {
            return LandfallException.usage("The login to %s was refused (%s). Check the access key and its secret."
                    .formatted(place(""), code));
        }
        if (WRONG_PLACE.contains(code)) {
            return LandfallException.usage(
                    "Cannot find the bucket %s (%s). Check its name, and endpoint=, region= and addressing= in the URL."
                            .formatted(bucket, code));
        }
        return switch (answer.statusCode()) {
            case 403 -> Failures.denied(action, place(path), null);
            case 404 -> Failures.missing(action, place(path), null);
            default -> Failures.failed(action, place(path), "the server says: " + code, null);
        };
    }

    @Override
    public void close() {
        s3.close();
    }
}
